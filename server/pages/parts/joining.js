// The QR code by which a phone joins.

import { call } from "./api.js";
import { h } from "./dom.js";

/** The address that lets a phone in, or null if the table is not on the network. */
export const joinAddress = async () =>
  (await call("GET", "/join").catch(() => ({}))).address ?? null;

export const joinCode = (address) => [
  h("img", { class: "code", src: "/api/join/qr.svg", alt: "QR code to join the table" }),
  h("p", {}, "Scan it to roll from your phone, or open ", h("code", {}, address)),
];
