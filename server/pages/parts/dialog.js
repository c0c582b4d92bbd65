// One modal dialog at a time.

import { button, h } from "./dom.js";

/** Open a dialog. `build` is given a function that closes it if passed a truthy answer. */
export function ask(title, build) {
  document.querySelector("dialog")?.close();
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  const closeIf = (answer) => answer && dialog.close();
  const close = button("Close", () => dialog.close());
  const body = h("div", { class: "stack" }, build(closeIf));
  dialog.append(h("div", { class: "row apart" }, h("h2", {}, title), close), body);
  document.body.append(dialog);
  dialog.showModal();
}

/** A form whose submission stays on the page. */
export function form(onSubmit, attributes, ...children) {
  let sending = false;
  async function onsubmit(event) {
    event.preventDefault();
    if (sending) return;
    sending = true;
    try {
      await onSubmit();
    } finally {
      sending = false;
    }
  }
  return h("form", { onsubmit, ...attributes }, children);
}

/** Ask before doing something that no undo brings back. */
export function confirmed(question, verb, action) {
  ask(question, (closeIf) => button(verb, async () => closeIf(await action()), { class: "main" }));
}
