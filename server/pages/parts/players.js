// Who is rolling, and their saved rolls.

import { act } from "./api.js";
import { declare } from "./declaring.js";
import { ask, form } from "./dialog.js";
import { button, h, paint } from "./dom.js";
import { live } from "./live.js";

export const playerNamed = (name) => live.table.players.find((player) => player.name === name);

/** Ask for a name, and close once `use` has answered with something. */
export function askName(title, label, verb, use) {
  const input = h("input", { required: true, maxlength: 60, autocomplete: "off", autofocus: true });
  ask(title, (closeIf) =>
    form(
      async () => closeIf(await use(input.value)),
      { class: "stack" },
      h("label", { class: "field" }, label, input),
      h("button", { class: "main" }, verb),
    ),
  );
}

/** A button for each player. Pressing the chosen one again chooses nobody. */
export function paintPlayers(element, chosen, choose) {
  const names = live.table.players.map((player) => player.name);
  const seat = async (name) => {
    const player = await act("POST", "/players", { name });
    if (player) choose(player.name);
    return player;
  };
  const chip = (name) =>
    button(name, () => choose(name === chosen ? "" : name), {
      "aria-pressed": String(name === chosen),
    });
  paint(element, [names, chosen], () => [
    names.map(chip),
    button("Add a player", () => askName("Add a player", "Name", "Sit down", seat), {
      class: "quiet",
    }),
  ]);
}

/** One tap for each of a player's saved rolls. */
export function paintSaved(element, name) {
  const saved = playerNamed(name)?.saved ?? [];
  const tap = ({ label, mechanic, options }) => {
    const roll = { mechanic, options, label, player: name, throw: true };
    return button(label, () => declare(roll), { class: "main" });
  };
  paint(element, [name, saved], () => saved.map(tap));
}
