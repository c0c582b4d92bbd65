// A form made from a JSON Schema, as the table gives one for each mechanic.

import { button, h } from "./dom.js";
import { plain } from "./words.js";

const UP_FRONT = 4;
let made = 0;

function wholeNumber(kind, value, { id, title, hint, fallback }) {
  const { minimum: min, maximum: max } = kind;
  const placeholder = fallback ?? "–";
  const input = h("input", { id, type: "number", min, max, value, placeholder, ...hint });
  const step = (by) => {
    const start = input.value === "" ? fallback : Number(input.value);
    let next = start === null ? Math.max(min ?? 1, by > 0 ? 1 : 0) : start + by;
    // Stepping below the least of an optional number leaves it out.
    if (next < min) next = fallback === null ? "" : min;
    input.value = next > max ? max : next;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const stepper = (sign, by, word) =>
    button(sign, () => step(by), { "aria-label": `${word}: ${title}`, tabindex: -1 });
  return {
    control: h(
      "span",
      { class: "stepper" },
      stepper("−", -1, "Less"),
      input,
      stepper("+", 1, "More"),
    ),
    read: () => (input.value === "" ? null : Number(input.value)),
  };
}

function oneOf(kind, value, { id, hint, fallback }) {
  const names = fallback === null ? ["", ...kind.enum] : kind.enum;
  const option = (name) =>
    h("option", { value: name, selected: name === value }, plain(name) || "–");
  const control = h("select", { id, ...hint }, names.map(option));
  return { control, read: () => kind.enum.find((name) => String(name) === control.value) ?? null };
}

function text(_, value, { id, hint }) {
  const control = h("input", { id, value, autocomplete: "off", autocapitalize: "off", ...hint });
  return { control, read: () => control.value.trim() || null };
}

function list(kind, value, { id, hint }) {
  const numbers = kind.items.type === "integer";
  const placeholder = numbers ? "1, 2, 3" : "One on each line";
  const lines = (value ?? []).join(numbers ? ", " : "\n");
  const control = h("textarea", { id, rows: 2, placeholder, ...hint }, lines);
  const read = () => {
    const parts = control.value.split(numbers ? /[\s,]+/ : "\n").map((part) => part.trim());
    // What is not a number goes as typed, for the table to refuse by name.
    return parts
      .filter(Boolean)
      .map((part) => (numbers && /^-?\d+$/.test(part) ? Number(part) : part));
  };
  return { control, read };
}

function tick(words, attributes) {
  const box = h("input", { type: "checkbox", ...attributes });
  return { box, label: h("label", { class: "tick" }, box, words) };
}

function field(name, schema, given) {
  const kind = schema.anyOf?.find((each) => each.type !== "null") ?? schema;
  const title = schema.title ?? plain(name);
  const fallback = schema.default ?? null;
  const value = given ?? fallback;
  const id = `field-${++made}`;
  const help = schema.description && h("small", { id: `${id}-help` }, schema.description);
  const hint = { "aria-describedby": help && help.id, title: schema.description };
  if (kind.type === "boolean") {
    const { box, label } = tick(title, { checked: value, ...hint });
    return { element: h("div", { class: "field wide" }, label, help), read: () => box.checked };
  }
  if (kind.items?.enum) {
    const ticks = kind.items.enum.map((each) =>
      tick(plain(each), { value: each, checked: value?.includes(each) }),
    );
    const labels = ticks.map(({ label }) => label);
    return {
      element: h("fieldset", { class: "wide" }, h("legend", {}, title), labels),
      read: () => ticks.filter(({ box }) => box.checked).map(({ box }) => box.value),
    };
  }
  const build = kind.enum ? oneOf : ({ integer: wholeNumber, array: list }[kind.type] ?? text);
  const { control, read } = build(kind, value, { id, title, hint, fallback });
  const classes = build === list || build === text ? "field wide" : "field";
  return {
    element: h("div", { class: classes }, h("label", { for: id }, title), control, help),
    read,
  };
}

/** The form's element, and `read()`, which gives whatever differs from the defaults. */
export function fields(schema, values = {}) {
  const entries = Object.entries(schema.properties).map(([name, property]) => ({
    name,
    usual: JSON.stringify(property.default ?? null),
    ...field(name, property, values[name]),
  }));
  const grid = (some) =>
    h(
      "div",
      { class: "fields" },
      some.map((entry) => entry.element),
    );
  const rest = entries.slice(UP_FRONT);
  const more =
    rest.length > 0 &&
    h(
      "details",
      { open: rest.some(({ name }) => name in values) },
      h("summary", {}, "More options"),
      grid(rest),
    );
  const read = () =>
    Object.fromEntries(
      entries
        .filter((entry) => entry.read() !== null && JSON.stringify(entry.read()) !== entry.usual)
        .map((entry) => [entry.name, entry.read()]),
    );
  return { element: h("div", { class: "stack" }, grid(entries.slice(0, UP_FRONT)), more), read };
}
