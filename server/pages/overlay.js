// The latest roll on a clear background, to lay over a stream.

import { byId, h, paint } from "./parts/dom.js";
import { featured, live, watch } from "./parts/live.js";
import { result } from "./parts/result.js";

function draw() {
  const roll = live.table && featured();
  paint(byId("result"), [roll?.revision, roll?.luck, live.lost], () => {
    if (live.lost) return h("p", { class: "result" }, "The table cannot be reached.");
    return roll && result(roll, { interactive: false });
  });
}

watch(draw);
document.addEventListener("link", draw);
