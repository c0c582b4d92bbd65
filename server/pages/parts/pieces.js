// What lasts between rolls: rings, hordes and armour.

import { act, allMechanics } from "./api.js";
import { declare } from "./declaring.js";
import { ask, confirmed, form } from "./dialog.js";
import { button, h, paint, svg } from "./dom.js";
import { fields } from "./fields.js";
import { live, newestFirst } from "./live.js";
import { LETTERS } from "./study.js";
import { capital } from "./words.js";

const path = (piece) => `/pieces/${encodeURIComponent(piece.name)}`;
const lastRollOn = (piece) =>
  newestFirst().find((roll) => roll.piece === piece.name && roll.state === "done");

function ringPicture(pools, last) {
  const at = (turns, radius = 62) => {
    const angle = (2 * Math.PI * turns) / pools.length;
    return `${radius * Math.sin(angle)} ${-radius * Math.cos(angle)}`;
  };
  const thrown = last ? LETTERS.indexOf(last.options.roll ?? "A") : -1;
  const size = pools.length > 5 ? 18 : 26;
  const leg = (_, from) => {
    const pulled = (from + 1) % pools.length === thrown ? last.outcome.pulled : 0;
    const moved = from === thrown ? last.outcome.pushed : pulled;
    const turn = (360 * (from + 0.5)) / pools.length;
    return svg(
      "g",
      { class: moved ? "leg moved" : "leg" },
      svg("path", {
        d: "M-6 -7L7 0L-6 7z",
        transform: `translate(${at(from + 0.5)}) rotate(${turn})`,
      }),
      moved > 0 && svg("text", { transform: `translate(${at(from + 0.5, 82)})`, y: 6 }, moved),
    );
  };
  const pool = (count, index) =>
    svg(
      "g",
      { class: index === thrown ? "seat thrown" : "seat", transform: `translate(${at(index)})` },
      svg("circle", { r: size }),
      svg("text", { y: -size * 0.3, "font-size": size * 0.5 }, LETTERS[index]),
      svg("text", { y: size * 0.58, "font-size": size * 0.92 }, count),
    );
  const picture = { class: "ring", viewBox: "-98 -94 196 188", "aria-hidden": "true" };
  return svg(
    "svg",
    picture,
    svg("circle", { class: "track", r: 62 }),
    pools.map(leg),
    pools.map(pool),
  );
}

const tokens = (items) => h("span", { class: "tokens", "aria-hidden": "true" }, items);
const token = (words, gone) => h("span", { class: gone ? "token gone" : "token" }, words);

// For each mechanic that keeps state: its picture, and its own buttons.
const KINDS = {
  ouroboros({ value }, name, last, roll) {
    // Without `pools`, a roll goes on from the ring as it stands.
    const { pools: _, ...rules } = last?.options ?? {};
    const thrower = (count, index) =>
      count > 0 &&
      button(`Throw ${LETTERS[index]}`, () => roll({ ...rules, ring: name, roll: LETTERS[index] }));
    return [ringPicture(value.pools, last), value.pools.map(thrower)];
  },
  horde({ value }, name, _, roll) {
    const fallen = value.members.slice(value.standing.length).map(() => token("✕", true));
    const heroes = live.table.players.slice(0, 12).map((player) => player.name);
    const end = () => roll({ horde: name, end_round: true, heroes });
    const picture =
      value.members.length <= 40 && tokens([fallen, value.standing.map((hp) => token(hp))]);
    return [picture, value.hits > 0 && button("End the round", end)];
  },
  armour(piece) {
    const { rating, full } = piece.value;
    const plates = Array.from({ length: full }, (_, n) =>
      n < rating ? token("◆") : token("✕", true),
    );
    const repair = () => act("PUT", path(piece), { rating: full, full });
    return [full <= 40 && tokens(plates), rating < full && button("Repair", repair)];
  },
};

async function adjust(piece, mechanic, title) {
  const schema = (await allMechanics()).find(({ name }) => name === mechanic).state;
  const { element, read } = fields(schema, piece.value);
  const clear = () =>
    confirmed(`Clear ${title} away?`, "Clear it away", () => act("DELETE", path(piece)));
  ask(`Adjust ${title}`, (closeIf) =>
    form(
      async () => closeIf(await act("PUT", path(piece), read())),
      { class: "stack" },
      element,
      h(
        "div",
        { class: "row" },
        h("button", { class: "main" }, "Save"),
        button("Clear it away", clear),
      ),
    ),
  );
}

function card(piece, current, whoRolls) {
  const [, mechanic, name] = piece.name.match(/^([^:]*):?(.*)$/s);
  const title = [mechanic, "ring"].includes(name)
    ? capital(mechanic)
    : `${capital(mechanic)}: ${name}`;
  // At a real table, the dice for it have yet to be put in the tray.
  const ready = live.table.origin !== "camera";
  const roll = (options) => declare({ mechanic, options, player: whoRolls(), throw: ready });
  const [picture, buttons] = KINDS[mechanic]?.(piece, name, lastRollOn(piece), roll) ?? [];
  const keep = () => act("PUT", path(piece), piece.value);
  return h(
    "section",
    { class: `piece ${mechanic}${current ? " current" : ""}`, "aria-label": title },
    picture,
    h(
      "div",
      { class: "stack" },
      h("p", {}, h("b", {}, `${title}. `), piece.words),
      piece.notice && h("p", { class: "doubts" }, piece.notice),
      h(
        "div",
        { class: "row actions" },
        buttons,
        piece.notice && button("Leave it", keep),
        button("Adjust", () => adjust(piece, mechanic, title), { class: "quiet" }),
      ),
    ),
  );
}

/** `whoRolls` gives the player's name for a roll made from a piece's buttons. */
export function paintPieces(element, shown, whoRolls) {
  const { pieces, players } = live.table;
  const rolled = pieces.map((piece) => lastRollOn(piece)?.revision ?? 0);
  const latestFirst = pieces
    .map((piece, index) => [piece, rolled[index]])
    .sort((a, b) => b[1] - a[1]);
  paint(element, [pieces, players, rolled, shown?.piece], () =>
    latestFirst.map(([piece]) => card(piece, piece.name === shown?.piece, whoRolls)),
  );
}
