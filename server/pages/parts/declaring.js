// Declares a roll, once however eager the finger.

import { act, complain } from "./api.js";
import { live } from "./live.js";

const UNHEARD_MS = 5000;
let last = {};

/** The new roll, or null if it was refused or is the one that this page is still waiting for. */
export async function declare(declaration) {
  const asked = JSON.stringify(declaration);
  if (asked === last.asked) {
    const earlier = live.rolls.get(last.id);
    if (earlier ? earlier.state === "throwing" : performance.now() - last.at < UNHEARD_MS)
      return null;
    if (earlier?.state === "waiting" && !earlier.dice.length) {
      complain("That roll is already in line.");
      return null;
    }
  }
  const mine = (last = { asked, at: performance.now() });
  const roll = await act("POST", "/rolls", declaration);
  if (roll) mine.id = roll.id;
  else last = {};
  return roll;
}
