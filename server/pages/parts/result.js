// A roll, shown large.

import { actions } from "./actions.js";
import { face, faceCounts, pools } from "./dice.js";
import { h } from "./dom.js";
import { addDie, fixDie } from "./fixing.js";
import { live } from "./live.js";
import { photo } from "./photo.js";
import {
  capital,
  explanation,
  headline,
  luckWords,
  provenance,
  rollName,
  someDice,
} from "./words.js";

export const stamps = (roll) =>
  provenance(roll).map((source) => h("span", { class: "stamp" }, capital(source)));

const fixable = (roll) => !["void", "throwing"].includes(roll.state);

/** The dice to pick up for a throw, by colour. */
export function handful(needs) {
  if (needs.pools.every(({ count, colour, size }) => !count && !colour && !size)) return null;
  const most = live.table.settings.handful;
  const pool = ({ name, count, sides, colour, size }) => {
    const kind = [colour, size, needs.pools.length > 1 && name, sides === 6 ? null : `d${sides}`];
    const words = [count ?? "any", ...kind, sides === 6 && (count === 1 ? "die" : "dice")];
    const parts = sides === 6 && count > most && `, up to ${someDice(most)} at a time`;
    return h(
      "li",
      {},
      face(sides === 6 ? 5 : sides, colour, sides),
      words.filter(Boolean).join(" "),
      parts,
    );
  };
  return h("ul", { class: "handful", "aria-label": "Dice to pick up" }, needs.pools.map(pool));
}

function luck(chance) {
  const gauge = h("span", { class: "gauge", style: { "--share": 1 - chance } });
  return h("p", { class: "luck" }, gauge, luckWords(chance));
}

function doubts(roll) {
  const reasons = new Set(roll.dice.filter((die) => die.doubt).map((die) => capital(die.doubt)));
  if (!reasons.size) return null;
  const list = [...reasons].map((reason) => reason.replace(/\.?$/, ".")).join(" ");
  return h("p", { class: "doubts" }, `${list} Tap a die marked ? to say what it shows.`);
}

/** The words and the dice. Without `interactive`, nothing in it can be pressed. */
export function result(roll, { interactive = true } = {}) {
  const big = headline(roll);
  const onPick = interactive && fixable(roll) ? (die) => fixDie(roll, die) : null;
  const scored = ["done", "choosing", "waiting"].includes(roll.state) && roll.dice.length > 0;
  const tumbling = [3, 6, 2].map((value) => face(value));
  return h(
    "div",
    { class: `result ${roll.state}`, "data-revision": roll.revision },
    h("p", { class: "whose" }, h("span", {}, rollName(roll)), stamps(roll)),
    h("p", { class: big.length > 14 ? "headline long" : "headline" }, big),
    h("p", { class: "explanation" }, explanation(roll)),
    roll.state === "checking" && doubts(roll),
    roll.state === "waiting" && handful(roll.needs),
    roll.state === "throwing" ? h("div", { class: "tumbling" }, tumbling) : pools(roll, onPick),
    scored && faceCounts(roll),
    roll.luck !== null && luck(roll.luck),
    interactive && actions(roll),
  );
}

/** A throw's photo, on which the dice can be corrected while the throw counts. */
export function evidence(roll, shot) {
  const counts = fixable(roll) && ["counted", "checking"].includes(shot.status);
  // A missing die could be anywhere in the picture.
  const found = shot.dice.filter((die) => !die.aside).length;
  return photo(shot, {
    whole: shot.status === "checking" && found < (roll.needs?.dice ?? Infinity),
    onPick: counts ? (die) => fixDie(roll, die) : null,
    onPlace: counts && shot.status === "checking" ? (point) => addDie(roll, shot, point) : null,
  });
}

/** The photo that matters now: the doubted throw's, or else the latest one's. */
export function latestEvidence(roll) {
  if (roll.state === "throwing") return null;
  const shot =
    roll.throws.find((each) => each.status === "checking") ??
    roll.throws.findLast((each) => each.status === "counted");
  return shot?.size ? evidence(roll, shot) : null;
}

export function welcome() {
  const { can_throw, camera, origin } = live.table;
  const byHand = camera && origin === "camera";
  const ways = [can_throw && "press Roll", byHand && "throw dice into the tray"].filter(Boolean);
  return h(
    "div",
    { class: "result" },
    h("p", { class: "headline long" }, "The table is set"),
    h("p", { class: "explanation" }, `Pick a mechanic, then ${ways.join(", or ") || "roll"}.`),
  );
}
