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

/** Where a die's tag covers least of its neighbours, and of the tags already placed. */
function tagPlace(die, taken, [left, top, width, height]) {
  const size = Math.min(0.35 * die.width, 0.03 * width);
  const reach = 0.66 * die.width + size;
  const places = [-1, -2, 0, -3, 1, 4, 2, 3].map((eighths) => ({
    x: die.x + reach * Math.cos((eighths * Math.PI) / 4),
    y: die.y + reach * Math.sin((eighths * Math.PI) / 4),
  }));
  const room = ({ x, y }) =>
    Math.min(
      1.5 * die.width,
      3 * Math.min(x - left, y - top, left + width - x, top + height - y),
      ...taken
        .filter((other) => other !== die)
        .map((other) => Math.hypot(other.x - x, other.y - y)),
    );
  const best = places.reduce((a, b) => (room(b) > room(a) ? b : a));
  taken.push(best);
  return { ...best, size };
}

function marker(die, tag, onPick) {
  const tone = toneOf(die);
  const r = 0.72 * die.width;
  const onclick = (event) => {
    event.stopPropagation();
    onPick?.(die);
  };
  const outline =
    die.pool === "edge"
      ? svg("rect", { class: "outline", x: die.x - r, y: die.y - r, width: 2 * r, height: 2 * r })
      : svg("circle", { class: "outline", cx: die.x, cy: die.y, r });
  return svg(
    "g",
    { class: `marker ${tone}`, style: { "--line": `${tag.size / 9}px` }, onclick },
    svg("title", {}, dieWords(die)),
    outline,
    svg(
      "g",
      { transform: `translate(${tag.x} ${tag.y}) scale(${tag.size / 10})` },
      svg("circle", { class: "tag", r: 10 }),
      svg("text", { y: 5 }, die.aside ? "–" : tone === "doubt" ? "?" : die.face),
    ),
  );
}

/** One die as the camera saw it, unmarked. */
export function closeUp(shot, { x, y, width }) {
  if (!shot.photo || x === null || y === null || !width) return null;
  const viewBox = [x - 2.4 * width, y - 1.2 * width, 4.8 * width, 2.4 * width].join(" ");
  return svg(
    "svg",
    { class: "close-up", viewBox, role: "img", "aria-label": "The die in the photo" },
    svg("image", { href: shot.photo, width: shot.size[0], height: shot.size[1] }),
    svg("circle", { cx: x, cy: y, r: 0.95 * width }),
  );
}

/**
 * `onPick` is called with a die that is tapped, and `onPlace` with any other point.
 * Edge dice get squares, and the rest circles. Unless `whole`, it is cut down to the dice.
 */
export function photo(shot, { onPick, onPlace, whole } = {}) {
  if (!shot.photo) return h("p", { class: "faint" }, "This throw's photo is no longer kept.");
  const placed = shot.dice.filter((die) => die.x !== null && die.width !== null);
  const box = around(whole ? [] : placed, shot.size);
  const taken = [...placed];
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
    placed.map((die) => marker(die, tagPlace(die, taken, box), onPick)),
  );
  const notes = [
    shot.origin !== "camera" && `${capital(shot.origin)} picture`,
    shot.move === "nod" && "After a nod",
    placed.some((die) => die.pool === "edge") && "○ check  □ edge",
    { shaken: "Read again", discarded: "Not counted" }[shot.status],
  ].filter(Boolean);
  return h("figure", {}, picture, notes.length > 0 && h("figcaption", {}, notes.join(" · ")));
}
