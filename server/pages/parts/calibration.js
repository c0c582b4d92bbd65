// The live view, and the steps of calibration.

import { act, call } from "./api.js";
import { confirmed, form } from "./dialog.js";
import { button, byId, h, replace, svg } from "./dom.js";

const FRAME_MS = 250;
const CORNERS = 4;

let known = { corners: [], colours: [], warnings: [] };
let pointing = null;

function showLiveView() {
  const frame = byId("frame");
  const next = () => {
    if (document.hidden) return setTimeout(next, FRAME_MS);
    frame.src = `/api/camera.jpg?at=${Date.now()}`;
  };
  frame.onload = () => setTimeout(next, FRAME_MS);
  frame.onerror = () => setTimeout(next, 4 * FRAME_MS);
  next();
}

function drawOutline(corners) {
  const dot = ([x, y]) => svg("path", { class: "corner", d: `M${x} ${y}h0` });
  replace(byId("outline"), svg("polygon", { points: corners.join(" ") }), corners.map(dot));
}

/** Have the next taps on the view gather points, until there are enough to `use`. */
function point(words, count, use) {
  pointing = { count, use, points: [] };
  byId("pointing").textContent = words;
  byId("view").classList.add("pointing");
  byId("view").scrollIntoView({ block: "nearest" });
}

function tapped(event) {
  if (!pointing) return;
  const box = byId("frame").getBoundingClientRect();
  const share = (value) => Math.min(Math.max(value, 0), 1);
  const { points, count, use } = pointing;
  points.push([
    share((event.clientX - box.x) / box.width),
    share((event.clientY - box.y) / box.height),
  ]);
  drawOutline(points);
  if (points.length === count) use(points);
}

async function step(method, path, body, done) {
  pointing = null;
  byId("view").classList.remove("pointing");
  const answer = await act(method, `/calibration${path}`, body);
  byId("pointing").textContent = answer ? done : "";
  known = answer ?? known;
  draw();
  return answer;
}

const name = h("input", { required: true, maxlength: 60, autocomplete: "off", "data-key": "name" });

function colourForm() {
  const teach = (at) => step("POST", "/colours", { name: name.value, at }, `Learnt ${name.value}.`);
  const pointAtOne = () =>
    name.reportValidity() && point(`Tap a die that is ${name.value}.`, 1, ([at]) => teach(at));
  return form(
    () => teach(null),
    { class: "row end" },
    h("label", { class: "field" }, "Colour's name", name),
    h("button", {}, "Teach from all"),
    button("Point at one", pointAtOne),
  );
}

function draw() {
  const item = (words, state, control) =>
    h(
      "li",
      {},
      h(
        "div",
        { class: "stack" },
        h("p", {}, words, " ", state && h("b", {}, `✓ ${state}`)),
        control,
      ),
    );
  const outline = (corners) => step("POST", "/outline", { corners }, "The tray is marked.");
  const forget = () => step("DELETE", "", undefined, "The calibration is forgotten.");
  drawOutline(known.corners);
  replace(
    byId("steps"),
    h(
      "ol",
      { class: "steps" },
      item(
        "Take every die out.",
        known.empty && "Learnt",
        button("Learn the empty tray", () =>
          step("POST", "/empty", undefined, "The empty tray is learnt."),
        ),
      ),
      item(
        "While it is empty, mark its floor, so that dice outside it are ignored.",
        known.corners.length > 0 && "Marked",
        h(
          "div",
          { class: "row" },
          button("Find the tray", () => outline(null)),
          button("Mark the corners", () =>
            point("Tap the four corners of the tray's floor.", CORNERS, outline),
          ),
        ),
      ),
      item(
        "Spread five or more dice flat across the tray.",
        known.die_width && `${Math.round(known.die_width)} pixels wide`,
        button("Learn the dice", () => step("POST", "/dice", undefined, "The dice are measured.")),
      ),
      item("Name the colours of your dice, one at a time.", known.colours.join(", "), colourForm()),
    ),
    known.warnings.map((warning) => h("p", { class: "doubts" }, warning)),
    known.calibrated &&
      button(
        "Forget the calibration",
        () => confirmed("Forget the calibration?", "Forget it", forget),
        {
          class: "quiet",
        },
      ),
  );
}

export async function calibration() {
  try {
    known = await call("GET", "/calibration");
  } catch (error) {
    byId("view").hidden = true;
    return replace(byId("steps"), h("p", {}, error.message));
  }
  byId("view").onclick = tapped;
  showLiveView();
  draw();
}
