// Tangents, of which the chair keeps some for the minutes, and the nudges given so far.

import { watch } from "./connection.js";
import { field, openDialog, send, sending } from "./controls.js";
import { byId, h, patch } from "./dom.js";
import { timestamp } from "./time.js";
import { showTime } from "./transcript.js";
import { heading, icon } from "./widgets.js";

// Starts empty: the chair's own words outlast a strike, so they must not begin as a copy of what was said.
function reword(tangent) {
  const input = h("input", { name: "text", placeholder: tangent.text, required: true, autocomplete: "off" });
  openDialog("Keep in the parking lot", field("Wording for the minutes", input), {
    label: "Keep",
    run: ({ text }) => send({ type: "park", tangent: tangent.id, text }),
  });
}

function tangentRow(tangent) {
  const { id, kept, nudge, start, end } = tangent;
  return h(
    "li.tangent-row",
    { "data-key": id },
    h(
      "p",
      { dir: "auto" },
      `${tangent.text} `,
      h("button.cite", { onclick: () => showTime(start) }, `${timestamp(start)}–${timestamp(end)}`),
    ),
    h(
      "div.tools.online",
      {},
      h(
        "button.small",
        { "aria-pressed": String(kept), onclick: sending({ type: "park", tangent: id, keep: !kept }) },
        kept && icon("check"),
        "Keep",
      ),
      h("button.small.quiet", { onclick: () => reword(tangent) }, "Reword"),
      nudge !== null &&
        h("button.small.quiet", { onclick: sending({ type: "dismiss", nudge }) }, "Was on topic"),
    ),
  );
}

const nudgeRow = ({ at, text, dismissed }) =>
  h("li", { dir: "auto" }, h("time", {}, timestamp(at)), text, dismissed && " (dismissed)");

watch(["tangents", "nudges"], ({ tangents, nudges }) => {
  patch(
    byId("parking"),
    heading("Parking lot"),
    h("ul", {}, tangents.map(tangentRow)),
    !tangents.length && h("p.empty", {}, "Tangents land here. Those you keep go into the minutes."),
    nudges.length > 0 &&
      h(
        "details",
        { "data-key": "nudges" },
        h("summary", {}, `Nudges so far (${nudges.length})`),
        h("ul", {}, nudges.map(nudgeRow)),
      ),
  );
});
