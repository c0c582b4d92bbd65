// What can be done about a roll, as buttons.

import { actOn } from "./api.js";
import { declare } from "./declaring.js";
import { face } from "./dice.js";
import { button, h } from "./dom.js";
import { addDie, correct, typeFaces } from "./fixing.js";
import { live } from "./live.js";
import { capital } from "./words.js";

const MAIN = { class: "main" };

const verb = (roll, words, name, attributes) => button(words, () => actOn(roll, name), attributes);

/** What of the table decides which buttons there are. */
export function abilities() {
  const { can_throw, camera, tower, line, will_throw, settings } = live.table;
  return [can_throw, camera, Boolean(tower), line[0], will_throw, settings.handful];
}

function choices(roll) {
  const offer = (choice) =>
    button(
      [
        h("b", {}, choice.label),
        choice.faces &&
          h(
            "span",
            { class: "strip" },
            choice.faces.map((value) => face(value)),
          ),
        choice.faces && h("span", { class: "unseen" }, `Faces ${choice.faces.join(", ")}.`),
        choice.goals?.length > 0 && h("span", { class: "goals" }, `✓ ${choice.goals.join(", ")}`),
      ],
      () => actOn(roll, "choice", { key: choice.key }),
      { class: "choice", "data-key": choice.key },
    );
  return h("div", { class: "choices" }, roll.choice.choices.map(offer));
}

/** Where the dice could not be sorted into pools, one tap on a colour does it. */
function sorting(roll, dice) {
  const [first, second] = roll.needs?.pools ?? [];
  if (!second || dice.some((die) => die.pool) || !dice.length) return null;
  const colours = new Map(dice.map((die) => [die.colour, die]));
  if (colours.size === 1) {
    const none = () => correct(roll, dice[0], { pool: first.name });
    return !second.count && button(`No ${second.name} dice`, none);
  }
  return [...colours].map(([colour, die]) => {
    const choose = () => correct(roll, die, { pool: second.name });
    return button(`${capital(second.name)} dice are ${colour}`, choose, MAIN);
  });
}

function checking(roll, holds) {
  const { can_throw, camera, tower } = live.table;
  const shot = roll.throws.find((each) => each.status === "checking");
  const dice = shot.dice.filter((die) => !die.aside);
  const missing = (roll.needs?.dice ?? 0) - dice.length;
  const acceptable = dice.length > 0 && dice.every((die) => die.face && die.pool);
  return [
    sorting(roll, dice),
    acceptable && (missing === 0 || !roll.needs?.dice) && verb(roll, "These are right", "accept"),
    (missing > 0 || !roll.needs?.dice) && button("Add a missing die", () => addDie(roll, shot)),
    acceptable && missing > 0 && verb(roll, `Keep these, throw ${missing} more`, "accept"),
    holds && tower && verb(roll, "Nod the tower", "nod"),
    holds && camera && verb(roll, "Look again", "look"),
    can_throw && verb(roll, "Throw again", "throw"),
  ];
}

function waiting(roll, holds) {
  const { can_throw, camera, will_throw } = live.table;
  if (roll.needs.pools.some((pool) => pool.sides !== 6)) return null;
  if (will_throw.includes(roll.id)) return h("span", { class: "faint" }, "Thrown in its turn");
  const words = roll.state === "failed" ? "Try again" : "Throw";
  return [
    can_throw && verb(roll, words, "throw", MAIN),
    camera && (holds || roll.state === "failed") && verb(roll, "Read the tray", "look"),
  ];
}

function again({ mechanic, options, player, label }) {
  const same = { mechanic, options, player, label, throw: true };
  return button("Roll again", () => declare(same));
}

export function actions(roll) {
  const { state } = roll;
  if (state === "throwing") return null;
  const holds = live.table.line[0] === roll.id;
  const wantsDice = ["waiting", "checking", "failed"].includes(state) && roll.needs;
  const undoes = roll.undo && (state !== "checking" || roll.undo !== "throw");
  return [
    state === "choosing" && choices(roll),
    h(
      "div",
      { class: "row actions" },
      state === "checking" ? checking(roll, holds) : wantsDice && waiting(roll, holds),
      state === "done" && roll.dice.length > 0 && again(roll),
      wantsDice && button("Type faces", () => typeFaces(roll)),
      undoes && verb(roll, `Undo ${roll.undo}`, "undo", { class: "quiet" }),
      state !== "void" &&
        verb(roll, roll.dice.length ? "Void" : "Cancel", "void", { class: "quiet" }),
    ),
  ];
}
