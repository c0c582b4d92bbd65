// The line for the tray, and the rolls just made.

import { abilities, actions } from "./actions.js";
import { actOn } from "./api.js";
import { button, h, paint } from "./dom.js";
import { inLine, isOpen, live, newestFirst } from "./live.js";
import { handful, stamps } from "./result.js";
import { explanation, headline, rollName } from "./words.js";

const settling = (roll) =>
  h(
    "div",
    { class: "row actions" },
    h("a", { href: `/history#${roll.id}` }, "Settle it"),
    roll.state !== "throwing" && button("Void", () => actOn(roll, "void"), { class: "quiet" }),
  );

/** Every open roll but the one shown large: who has the tray, who is next, and what is unsettled. */
export function paintLine(element, shown) {
  const line = inLine();
  const aside = newestFirst().filter((roll) => isOpen(roll) && !live.table.line.includes(roll.id));
  const others = [...line, ...aside.slice(0, 2)].filter((roll) => roll.id !== shown?.id);
  const entry = (roll) => {
    const place = live.table.line.indexOf(roll.id);
    const standing =
      place < 0 ? "Unsettled" : (["Has the tray", "Next"][place] ?? `${place + 1} in line`);
    const waiting = roll.state === "waiting";
    return h(
      "li",
      { class: place === 0 ? "holder" : null, "data-roll": roll.id },
      h("span", { class: "caption" }, standing),
      h("b", {}, rollName(roll)),
      waiting ? handful(roll.needs) : h("span", {}, headline(roll)),
      waiting && place === 0 && roll.reason && h("span", {}, explanation(roll)),
      waiting ? actions(roll) : settling(roll),
    );
  };
  paint(
    element,
    [others.map((roll) => roll.revision), live.table.line, abilities()],
    () =>
      others.length > 0 && h("ol", { class: "line", "aria-label": "In line" }, others.map(entry)),
  );
}

export function paintRecent(element, count) {
  const finished = (roll) => !isOpen(roll) && (roll.state !== "void" || roll.dice.length);
  const rolls = newestFirst().filter(finished).slice(0, count);
  const entry = (roll) =>
    h(
      "li",
      { class: roll.state },
      h(
        "a",
        { href: `/history#${roll.id}`, "data-key": roll.id },
        h("span", { class: "faint" }, rollName(roll)),
        h("b", {}, headline(roll)),
        h("span", {}, stamps(roll)),
      ),
    );
  paint(
    element,
    rolls.map((roll) => roll.revision),
    () => h("ol", { class: "recent" }, rolls.map(entry)),
  );
}
