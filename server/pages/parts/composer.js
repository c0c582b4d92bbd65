// The form for the next roll: a mechanic, its options, the dice to pick up, and the odds.

import { act, allMechanics, call, complain } from "./api.js";
import { form } from "./dialog.js";
import { button, h, paint, remembered, replace } from "./dom.js";
import { fields } from "./fields.js";
import { typeFaces } from "./fixing.js";
import { live, watch } from "./live.js";
import { odds } from "./odds.js";
import { askName, playerNamed } from "./players.js";
import { handful } from "./result.js";
import { showStudy } from "./study.js";

const PAUSE_MS = 150;

/**
 * Put the form in `element`. `whoRolls` gives the player's name, `onEdit` hears of each change
 * that a person makes, `afterRoll` of each roll declared, and `extras` join its buttons.
 */
export async function composer(element, { whoRolls, onEdit, afterRoll, extras }) {
  const mechanics = await allMechanics();
  const memory = remembered("options", {});
  const lastUsed = remembered("mechanic", mechanics[0].name);
  const picker = h(
    "select",
    { id: "mechanic", onchange: () => load(picker.value, memory.get()[picker.value]) || edited() },
    mechanics.map(({ name, title }) => h("option", { value: name }, title)),
  );
  const [slot, help, words, chart] = [h("div", { oninput: edited }), h("details"), h("div"), h("div")];
  const go = h("button", { class: "main big" }, "Roll");
  const others = h("div", { class: "row" });
  let options, pause;
  let asked = 0;

  const declaration = () => ({ mechanic: picker.value, options: options.read(), player: whoRolls() });

  function load(name, values) {
    const mechanic = mechanics.find((each) => each.name === name) ?? mechanics[0];
    picker.value = mechanic.name;
    options = fields(mechanic.options, values);
    replace(slot, options.element);
    const paragraphs = mechanic.options.description.split("\n\n").map((text) => h("p", {}, text));
    replace(help, h("summary", {}, "How it plays"), paragraphs);
    const study = () => showStudy(mechanic.name, options.read());
    replace(
      others,
      button("Type faces", declareTyped),
      button("Save", save, { "aria-label": "Save this roll" }),
      mechanic.study && button("Study", study),
      extras,
    );
    preview();
  }

  function edited() {
    lastUsed.set(picker.value);
    memory.set({ ...memory.get(), [picker.value]: options.read() });
    clearTimeout(pause);
    pause = setTimeout(async () => {
      pause = null;
      onEdit?.(declaration());
      preview();
    }, PAUSE_MS);
  }

  async function preview() {
    const mine = ++asked;
    const answer = await call("POST", "/preview", declaration()).catch((error) => error);
    if (mine !== asked) return;
    const refused = answer instanceof Error;
    replace(
      words,
      !refused && answer.needs && handful(answer.needs),
      h("p", { class: refused ? "doubts" : "faint" }, refused ? answer.message : answer.words),
    );
    replace(chart, !refused && odds(answer));
  }

  async function roll() {
    if (await act("POST", "/rolls", { ...declaration(), throw: true })) afterRoll?.();
  }

  async function declareTyped() {
    const declared = await act("POST", "/rolls", declaration());
    if (declared?.needs) typeFaces(declared);
    if (declared) afterRoll?.();
  }

  function save() {
    const { player: name, ...saved } = declaration();
    const player = playerNamed(name);
    if (!player) return complain("A saved roll belongs to a player. Choose or add one first.");
    askName(`Save for ${name}`, "What is it for?", "Save", (label) =>
      act("POST", `/players/${player.id}/saved`, { ...saved, label }),
    );
  }

  words.className = chart.className = "stack";
  words.id = "preview";
  const label = h("div", { class: "field" }, h("label", { for: "mechanic" }, "Mechanic"), picker);
  element.append(form(roll, { class: "stack composer" }, label, slot, words, go, others, chart, help));

  const shown = h("span");
  watch(() => {
    const { can_throw, camera, pieces, settings } = live.table;
    go.textContent = can_throw || !camera ? "Roll" : "Take the tray";
    if (!options) load(lastUsed.get(), memory.get()[lastUsed.get()]);
    // The odds and the dice to pick up follow the table's state.
    paint(shown, [pieces, settings.handful, whoRolls()], () => void preview());
  });
  return {
    declaration,
    /** Show a roll that was chosen elsewhere, unless a person is editing this one. */
    follow({ mechanic, options: values }) {
      if (pause || (options && (slot.contains(document.activeElement) || document.activeElement === picker))) return;
      const same = options && mechanic === picker.value && JSON.stringify(values) === JSON.stringify(options.read());
      if (!same) load(mechanic, values);
    },
  };
}
