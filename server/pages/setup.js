// The camera, the table's settings, its players, and how to join.

import { act } from "./parts/api.js";
import { calibration } from "./parts/calibration.js";
import { confirmed } from "./parts/dialog.js";
import { button, byId, h, paint, replace } from "./parts/dom.js";
import { frame } from "./parts/frame.js";
import { joinAddress, joinCode } from "./parts/joining.js";
import { live, watch } from "./parts/live.js";
import { askName } from "./parts/players.js";

function settings({ dice_set, handful, hand_throws }) {
  const input = (name, read, attributes) => {
    const onchange = ({ target }) =>
      target.reportValidity() && act("PATCH", "/table/settings", { [name]: read(target) });
    return h("input", { onchange, "data-key": name, ...attributes });
  };
  const field = (words, control, help) =>
    h(
      "div",
      { class: "field" },
      h("label", { class: "field" }, words, control),
      h("small", {}, help),
    );
  const ticked = input("hand_throws", (box) => box.checked, {
    type: "checkbox",
    checked: hand_throws,
  });
  return h(
    "div",
    { class: "stack" },
    h("label", { class: "tick" }, ticked, "Score dice that are thrown by hand"),
    field(
      "Dice set",
      input("dice_set", (box) => box.value, { value: dice_set, maxlength: 60 }),
      "Name the dice in use, to judge their fairness apart from other sets.",
    ),
    field(
      "Most dice in one throw",
      input("handful", (box) => Number(box.value), {
        type: "number",
        required: true,
        min: 1,
        max: 60,
        value: handful,
      }),
      "A bigger pool is thrown in parts.",
    ),
  );
}

function player({ id, name, saved }) {
  const remover = (what, path) =>
    button("Remove", () => confirmed(`Remove ${what}?`, "Remove", () => act("DELETE", path)), {
      class: "quiet",
      "aria-label": `Remove ${what}`,
    });
  const savedRoll = (roll) =>
    h(
      "li",
      { class: "row apart" },
      h("span", {}, roll.label),
      remover(`${name}'s ${roll.label}`, `/players/${id}/saved/${roll.id}`),
    );
  return h(
    "div",
    { class: "player" },
    h("div", { class: "row apart" }, h("b", {}, name), remover(name, `/players/${id}`)),
    h("ul", {}, saved.map(savedRoll)),
  );
}

const addPlayer = () =>
  askName("Add a player", "Name", "Sit down", (name) => act("POST", "/players", { name }));

frame();
calibration();
watch(() => {
  const { selected: _, ...rest } = live.table.settings;
  const { players } = live.table;
  paint(byId("settings"), rest, () => settings(rest));
  paint(byId("players"), players, () => [players.map(player), button("Add a player", addPlayer)]);
});

const address = await joinAddress();
if (address) replace(byId("join"), joinCode(address));
byId("overlay").textContent =
  address?.replace("/remote", "/overlay") ?? `${location.origin}/overlay`;
