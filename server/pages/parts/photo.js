// A throw's photo, with each die marked.

import { dieWords, toneOf } from "./dice.js";
import { h, svg } from "./dom.js";
import { capital, someDice } from "./words.js";

const ASPECT = 4 / 3;

/** The part of the photo around the dice, as an SVG view box. */
function around(dice, [width, height]) {
  if (!dice.length) return [0, 0, width, height];
  const span = (along) => {
    const low = Math.min(...dice.map((die) => die[along] - 1.5 * die.width));
    const high = Math.max(...dice.map((die) => die[along] + 1.5 * die.width));
    return [(low + high) / 2, high - low];
  };
  const [[x, across], [y, down]] = [span("x"), span("y")];
  const wanted = Math.max(across, down * ASPECT, 0.6 * Math.min(width, height * ASPECT));
  const [w, tall] = [Math.min(wanted, width), Math.min(wanted / ASPECT, height)];
  const start = (centre, size, whole) => Math.min(Math.max(centre - size / 2, 0), whole - size);
  return [start(x, w, width), start(y, tall, height), w, tall];
}

function marker(die, { square, onPick }) {
  const tone = toneOf(die);
  const r = 0.8 * die.width;
  const onclick = (event) => {
    event.stopPropagation();
    onPick?.(die);
  };
  const outline = square
    ? svg("rect", { x: -r, y: -r, width: 2 * r, height: 2 * r, rx: r / 6 })
    : svg("circle", { r });
  outline.classList.add("outline");
  const shown = die.aside ? "–" : tone === "doubt" ? "?" : die.face;
  return svg(
    "g",
    { class: `marker ${tone}`, transform: `translate(${die.x} ${die.y})`, onclick },
    svg("title", {}, dieWords(die)),
    outline,
    svg(
      "g",
      { transform: `translate(${0.72 * r} ${-0.72 * r}) scale(${r / 22})` },
      svg("circle", { class: "tag", r: 10 }),
      svg("text", { y: 5 }, shown),
    ),
  );
}

/**
 * `onPick` is called with a die that is tapped, and `onPlace` with any other point.
 * The second pool's dice get squares, and the rest circles.
 */
export function photo(shot, { onPick, onPlace } = {}) {
  if (!shot.photo) return h("p", { class: "faint" }, "This throw's photo is no longer kept.");
  const placed = shot.dice.filter((die) => die.x !== null && die.width !== null);
  // A missing die could be anywhere, so a doubted throw is shown whole.
  const box = around(shot.status === "checking" ? [] : placed, shot.size);
  const onclick = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY);
    onPlace?.(point.matrixTransform(picture.getScreenCTM().inverse()));
  };
  const picture = svg(
    "svg",
    {
      class: onPlace ? "photo placing" : "photo",
      viewBox: box.join(" "),
      role: "img",
      "aria-label": `Photo of the tray, with ${someDice(placed.length)} marked`,
      style: { "--aspect": box[2] / box[3] },
      onclick,
    },
    svg("image", { href: shot.photo, width: shot.size[0], height: shot.size[1] }),
    placed.map((die) => marker(die, { square: die.pool === "edge", onPick })),
  );
  const notes = [
    shot.origin !== "camera" && `${capital(shot.origin)} picture`,
    shot.move === "nod" && "After a nod",
    placed.some((die) => die.pool === "edge") && "○ check  □ edge",
    { shaken: "Read again", discarded: "Not counted" }[shot.status],
  ].filter(Boolean);
  return h("figure", {}, picture, notes.length > 0 && h("figcaption", {}, notes.join(" · ")));
}
