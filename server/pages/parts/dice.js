// Draws dice. Whatever a colour says, a word or a shape says too.

import { button, h, svg } from "./dom.js";
import { capital, someDice } from "./words.js";

const IVORY = ["#f4eedd", "#1b1a17"];
const BODIES = {
  white: IVORY,
  cream: ["#eadfb8", "#1b1a17"],
  grey: ["#a3a7a8", "#111"],
  black: ["#1d1d20", "#fff"],
  red: ["#c22f2a", "#fff"],
  orange: ["#ee8a2b", "#1b1a17"],
  yellow: ["#f0d23c", "#1b1a17"],
  green: ["#23874b", "#fff"],
  teal: ["#12807f", "#fff"],
  cyan: ["#5cc9dc", "#111"],
  blue: ["#2d62c4", "#fff"],
  purple: ["#7745ad", "#fff"],
  pink: ["#ee93b8", "#1b1a17"],
  brown: ["#81552f", "#fff"],
};
export const COLOUR_NAMES = Object.keys(BODIES);

// Places on a three by three grid, counted from the top left.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const SIGNS = { good: "✓", bad: "✕", doubt: "?" };

/** A picture of a face. It is for the eye only: label whatever holds it. */
export function face(value, colour = "", sides = 6) {
  const known = (colour ?? "")
    .toLowerCase()
    .split(" ")
    .findLast((word) => COLOUR_NAMES.includes(word));
  const [body, ink] = known ? BODIES[known] : IVORY;
  const pip = (place) =>
    svg("circle", { cx: 27 + 23 * (place % 3), cy: 27 + 23 * Math.floor(place / 3), r: 9 });
  const numeral = svg("text", { x: 50, y: 68 }, value ?? "?");
  return svg(
    "svg",
    { class: "face", viewBox: "0 0 100 100", fill: ink, "aria-hidden": "true" },
    svg("rect", { x: 2, y: 2, width: 96, height: 96, rx: sides === 6 ? 18 : 40, fill: body }),
    sides === 6 && value ? PIPS[value].map(pip) : numeral,
  );
}

export const toneOf = (die) => {
  if (die.aside) return "spent";
  return die.doubt || die.face === null ? "doubt" : (die.mark?.tone ?? "plain");
};

export function dieWords(die) {
  const shown = die.face === null ? "unread" : `${die.doubt ? "perhaps " : ""}${die.face}`;
  const source = die.source === "camera" ? null : die.source;
  const parts = [`${die.colour} ${shown}`.trim(), die.aside, die.doubt, die.mark?.label, source];
  return parts.filter(Boolean).join(", ");
}

function tile(die, { onPick, named }) {
  const tone = toneOf(die);
  const notes = [
    named && die.colour,
    die.sides !== 6 && `d${die.sides}`,
    die.aside ?? die.mark?.label,
    die.source === "corrected" && "corrected",
  ];
  const parts = [
    face(die.face, die.colour, die.sides),
    Object.hasOwn(SIGNS, tone) && h("span", { class: "sign" }, SIGNS[tone]),
    notes.filter(Boolean).map((note) => h("small", {}, note)),
  ];
  const attributes = {
    class: `die ${tone}`,
    "aria-label": dieWords(die),
    "data-key": `die ${die.throw} ${die.place}`,
    "data-face": die.face,
  };
  if (!onPick) return h("span", { ...attributes, role: "img" }, parts);
  return button(parts, () => onPick(die), attributes);
}

/** A roll's dice, a pool at a time, highest first. With `onPick`, each die is a button. */
export function pools(roll, onPick) {
  const groups = new Map();
  const put = (name, die) => groups.set(name, [...(groups.get(name) ?? []), die]);
  for (const die of roll.dice) put(die.pool || "not yet sorted", die);
  for (const each of onPick ? roll.throws : []) {
    if (!["counted", "checking"].includes(each.status)) continue;
    for (const die of each.dice) if (die.aside) put("set aside", die);
  }
  const rank = (name) => (name === "edge" ? 1 : name === "set aside" ? 2 : 0);
  const crowd = [8, 14, 30, 70].filter((most) => roll.dice.length + 3 * (groups.size - 1) > most);
  const group = ([name, dice]) => {
    const colours = [...new Set(dice.map((die) => die.colour))];
    const title = ["check", "edge"].includes(name) ? `${name} dice` : name;
    const tally = (colour) => `${dice.filter((die) => die.colour === colour).length} ${colour}`;
    const seen = colours.length === 1 ? colours[0] : colours.filter(Boolean).map(tally).join(", ");
    const heading = [name === "dice" ? someDice(dice.length) : capital(title), seen];
    const sorted = [...dice].sort((a, b) => (b.face ?? 0) - (a.face ?? 0));
    return h(
      "div",
      { class: "pool", role: "group", "aria-label": capital(title), "data-pool": name },
      h("p", { class: "caption" }, heading.filter(Boolean).join(" · ")),
      h(
        "div",
        { class: "dice" },
        sorted.map((die) => tile(die, { onPick, named: colours.length > 1 })),
      ),
    );
  };
  const ordered = [...groups].sort((a, b) => rank(a[0]) - rank(b[0]));
  return h("div", { class: `pools crowd-${crowd.length}` }, ordered.map(group));
}

/** How many of each face, among the pools last thrown. */
export function faceCounts(roll) {
  const last = roll.dice.filter((die) => die.throw === roll.dice.at(-1).throw);
  const dice = roll.dice.filter((die) => die.sides === 6 && last.some((d) => d.pool === die.pool));
  if (!dice.length) return null;
  const entry = (value) => {
    const count = dice.filter((die) => die.face === value).length;
    return h(
      "li",
      { class: count ? null : "none" },
      face(value),
      h("span", { class: "unseen" }, `Face ${value}: `),
      h("b", {}, h("span", { class: "times", "aria-hidden": "true" }, "×"), count),
    );
  };
  return h(
    "ul",
    { class: "counts", "aria-label": "Count per face" },
    [1, 2, 3, 4, 5, 6].map(entry),
  );
}
