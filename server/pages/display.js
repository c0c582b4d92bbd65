// The shared screen. Its form is the table's selected roll, which a hand throw also makes.

import { call } from "./parts/api.js";
import { composer } from "./parts/composer.js";
import { button, byId, remembered } from "./parts/dom.js";
import { frame } from "./parts/frame.js";
import { showJoinCode } from "./parts/joining.js";
import { featured, live, watch } from "./parts/live.js";
import { paintPlayers, paintSaved } from "./parts/players.js";
import { paintStage } from "./parts/stage.js";

const controls = remembered("controls", true);
const toggle = button("Controls", () => showControls(!controls.get()));

function showControls(shown) {
  controls.set(shown);
  toggle.setAttribute("aria-pressed", shown);
  document.body.classList.toggle("watching", !shown);
}

const whoRolls = () => live.table.settings.selected.player;

// A half-typed roll is refused here, and the form's preview says why.
const select = (selected) => call("PATCH", "/table/settings", { selected }).catch(() => {});

frame(toggle);
showControls(controls.get());
showJoinCode(byId("join"));
watch(() => {
  const choose = (player) => select({ ...live.table.settings.selected, player });
  paintPlayers(byId("players"), whoRolls(), choose);
  paintSaved(byId("saved"), whoRolls());
  paintStage(featured(), whoRolls);
});

const form = await composer(byId("composer"), { whoRolls, onEdit: select });
let followed;
watch(() => {
  const { mechanic, options } = live.table.settings.selected;
  const now = JSON.stringify([mechanic, options]);
  if (now !== followed) form.follow({ mechanic, options });
  followed = now;
});
