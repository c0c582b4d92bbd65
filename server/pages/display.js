// The shared screen. Its form is the table's selected roll, which a hand throw also makes.

import { call } from "./parts/api.js";
import { composer } from "./parts/composer.js";
import { ask } from "./parts/dialog.js";
import { button, byId, remembered } from "./parts/dom.js";
import { frame } from "./parts/frame.js";
import { joinAddress, joinCode } from "./parts/joining.js";
import { featured, live, watch } from "./parts/live.js";
import { paintPlayers, paintSaved } from "./parts/players.js";
import { paintStage } from "./parts/stage.js";

const controls = remembered("controls", true);
const toggle = button("Controls", () => showControls(!controls.get()));

function showControls(shown) {
  controls.set(shown);
  toggle.setAttribute("aria-pressed", shown);
  document.body.classList.toggle("watching", !shown);
  fit();
}

const whoRolls = () => live.table.settings.selected.player;

// A half-typed roll is refused here, and the form's preview says why.
const select = (selected) => call("PATCH", "/table/settings", { selected }).catch(() => {});

// The code holds the table's key, so it is shown only when asked for.
const join = button("Join by phone", showCode, { hidden: true });

async function showCode() {
  const address = await joinAddress();
  if (address) ask("Join the table", () => joinCode(address));
}

// Nobody touches a TV all evening. Browsers offer this only on the table's own computer.
const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();

/** Nobody can scroll a TV, so what would overflow is drawn smaller. */
function fit() {
  for (const part of [byId("result"), byId("beside")]) {
    for (let tenths = 10; tenths >= 6; tenths--) {
      part.style.setProperty("--fit", tenths / 10);
      if (part.scrollHeight <= part.clientHeight + 1) break;
    }
  }
}

addEventListener("resize", fit);
frame(join, toggle);
showControls(controls.get());
joinAddress().then((address) => (join.hidden = !address));
watch(() => {
  const choose = (player) => select({ ...live.table.settings.selected, player });
  paintPlayers(byId("players"), whoRolls(), choose);
  paintSaved(byId("saved"), whoRolls());
  paintStage(featured(), whoRolls);
  fit();
});

const form = await composer(byId("composer"), { whoRolls, onEdit: select });
let followed;
watch(() => {
  const { mechanic, options } = live.table.settings.selected;
  const now = JSON.stringify([mechanic, options]);
  if (now !== followed) form.follow({ mechanic, options });
  followed = now;
});
