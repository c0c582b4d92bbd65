// The dialogs in which a person corrects a die, adds one, or types faces.

import { act, actOn, complain } from "./api.js";
import { ask, form } from "./dialog.js";
import { COLOUR_NAMES, face } from "./dice.js";
import { button, h } from "./dom.js";
import { closeUp } from "./photo.js";
import { capital, someDice } from "./words.js";

const diePath = (roll, die) => `/rolls/${roll.id}/throws/${die.throw}/dice/${die.place}`;

export const correct = (roll, die, change) => act("PATCH", diePath(roll, die), change);

function facePad(sides, colour, onFace, current) {
  const values = Array.from({ length: sides }, (_, index) => index + 1);
  const key = (value) =>
    button(face(value, colour, sides), () => onFace(value), {
      "aria-label": String(value),
      "aria-pressed": current === undefined ? null : String(value === current),
    });
  return h("div", { class: "pad", role: "group", "aria-label": "Faces" }, values.map(key));
}

function colourPicker(roll, colour, onchange) {
  const names = new Set([colour, ...roll.dice.map((die) => die.colour), ...COLOUR_NAMES]);
  const options = [...names].map((name) => h("option", { value: name }, name || "not known"));
  return h("select", { onchange }, options);
}

function poolNames(roll, shot) {
  if (shot.status === "checking" && roll.needs) return roll.needs.pools.map((pool) => pool.name);
  return [...new Set(shot.dice.map((die) => die.pool).filter(Boolean))];
}

export function fixDie(roll, die) {
  const shot = roll.throws.find((each) => each.id === die.throw);
  const names = poolNames(roll, shot);
  const first = die.first_face === null ? "no face" : `${die.first_colour} ${die.first_face}`;
  ask("What does this die show?", (closeIf) => {
    const change = async (what) => closeIf(await correct(roll, die, what));
    const colour = colourPicker(roll, die.colour);
    const toPool = (pool) =>
      button(`${capital(pool)} die`, () => change({ pool }), {
        "aria-pressed": String(pool === die.pool),
      });
    return [
      closeUp(shot, die),
      die.doubt && h("p", { class: "doubts" }, capital(die.doubt)),
      facePad(die.sides, die.colour, (value) => change({ face: value }), die.doubt ? 0 : die.face),
      names.length > 1 && h("div", { class: "row" }, names.map(toPool)),
      shot.origin !== "typed" &&
        h(
          "div",
          { class: "row end" },
          h("label", { class: "field" }, "Colour", colour),
          button("Set colour", () => change({ colour: colour.value || null })),
        ),
      die.aside
        ? button("Count this die", () => change({ counts: true }))
        : button("Not a die of this throw", () => change({ counts: false })),
      shot.origin !== "typed" && h("p", { class: "faint" }, `First read as ${first}.`),
    ];
  });
}

/** Add a die that the reader missed, at a point of the photo if one was tapped. */
export function addDie(roll, shot, point) {
  ask("What does the missing die show?", (closeIf) => {
    const colour = colourPicker(roll, roll.dice.at(-1)?.colour ?? "");
    const add = async (value) => {
      const die = { face: value, colour: colour.value || null, x: point?.x, y: point?.y };
      closeIf(await act("POST", `/rolls/${roll.id}/throws/${shot.id}/dice`, die));
    };
    return [
      point && closeUp(shot, { x: point.x, y: point.y, width: shot.dice[0]?.width }),
      h("label", { class: "field" }, "Colour", colour),
      facePad(6, "", add),
    ];
  });
}

function typed(text, sides) {
  const words = text.split(/[\s,;.]+/).filter(Boolean);
  // With faces of one digit, 3541 can only be four dice.
  const faces = (sides < 10 ? [...words.join("")] : words).map(Number);
  return faces.every(Number.isInteger) ? faces : null;
}

export function typeFaces(roll) {
  const { pools, prompt } = roll.needs;
  ask("Type the faces", (closeIf) => {
    const entries = pools.map((pool) => {
      const input = h("input", { inputmode: "decimal", autocomplete: "off" });
      const append = (value) => (input.value = `${input.value.trim()} ${value}`.trim());
      const kind = pool.name === "dice" ? "Faces" : `${capital(pool.name)} faces`;
      const count = pool.count === null ? "" : ` (${someDice(pool.count)})`;
      const parts = [
        h("label", { class: "field" }, `${kind}${count}`, input),
        pool.sides <= 20 && facePad(pool.sides, pool.colour, append),
      ];
      return { pool, input, parts };
    });
    async function send() {
      const faces = entries.map(({ pool, input }) => [pool.name, typed(input.value, pool.sides)]);
      if (faces.some(([, each]) => !each)) return complain("Type only numbers, such as 3 5 6.");
      closeIf(await actOn(roll, "faces", { faces: Object.fromEntries(faces) }));
    }
    const score = h("button", { class: "main" }, "Score these");
    const parts = entries.map((entry) => entry.parts);
    return form(send, { class: "stack" }, h("p", {}, prompt), parts, score);
  });
}
