// The QR code by which a phone joins.

import { call } from "./api.js";
import { h, replace } from "./dom.js";

/** Show the code, if the table is on the network. Answers with its address, or null. */
export async function showJoinCode(element) {
  const { address } = await call("GET", "/join").catch(() => ({}));
  if (!address) return null;
  const code = h("img", { class: "code", src: "/api/join/qr.svg", alt: "QR code to join the table" });
  replace(element, code, h("p", { class: "faint" }, "Scan to roll from your phone."));
  return address;
}
