// What the display and the remote both show of play.

import { abilities } from "./actions.js";
import { byId, paint } from "./dom.js";
import { paintLine, paintRecent } from "./lists.js";
import { paintPieces } from "./pieces.js";
import { latestEvidence, result, welcome } from "./result.js";

export function paintStage(roll, whoRolls) {
  paint(byId("result"), [roll?.revision, roll?.luck, abilities()], () =>
    roll ? result(roll) : welcome(),
  );
  paint(byId("photo"), [roll?.revision], () => roll && latestEvidence(roll));
  paintLine(byId("line"), roll);
  paintPieces(byId("pieces"), roll, whoRolls);
  paintRecent(byId("recent"), 6);
}
