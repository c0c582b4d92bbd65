// One player's phone.

import { act } from "./parts/api.js";
import { composer, sameRoll } from "./parts/composer.js";
import { button, byId, remembered } from "./parts/dom.js";
import { frame } from "./parts/frame.js";
import { featured, isOpen, live, newestFirst, watch } from "./parts/live.js";
import { paintPlayers, paintSaved, playerNamed } from "./parts/players.js";
import { paintStage } from "./parts/stage.js";

const me = remembered("player", "");
const whoRolls = () => (playerNamed(me.get()) ? me.get() : "");
const showResult = () => scrollTo({ top: 0 });

/** A roll of this player's that needs them comes before whatever the table is watching. */
function shown() {
  const mine = (roll) => roll.player === whoRolls() && isOpen(roll) && roll.dice.length > 0;
  return (whoRolls() && newestFirst().find(mine)) || featured();
}

function draw() {
  paintPlayers(byId("players"), whoRolls(), (name) => {
    me.set(name);
    draw();
  });
  paintSaved(byId("saved"), whoRolls());
  paintStage(shown(), whoRolls);
}

frame();
watch(draw);

const select = () => act("PATCH", "/table/settings", { selected: form.declaration() });
const selector = button("Use for hand throws", select);
const form = await composer(byId("composer"), {
  whoRolls,
  onEdit: showSelected,
  afterRoll: showResult,
  extras: selector,
});

function showSelected() {
  const { selected } = live.table.settings;
  const mine = selected.player === whoRolls() && sameRoll(selected, form.declaration());
  selector.setAttribute("aria-pressed", mine);
}

watch(showSelected);
