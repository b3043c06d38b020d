// How the audio and the models are doing. Warnings also go to the top of the page.

import { state, watch } from "./connection.js";
import { byId, h, patch } from "./dom.js";
import { bar, heading, icon, iconButton, lagPill } from "./widgets.js";

const ALARMING_LAG_SECONDS = 10;
const acknowledged = new Set();

export function gauges({ level, lag }) {
  return h(
    "div.gauges",
    {},
    h(
      "div.level",
      {
        role: "meter",
        title: "Sound level",
        "aria-label": "Sound level",
        "aria-valuenow": Math.round(100 * level),
      },
      icon("mic"),
      bar(level),
    ),
    lagPill(lag),
  );
}

function warning({ text }) {
  const hide = () => {
    acknowledged.add(text);
    draw(state);
  };
  return h("div.warning", {}, h("p", {}, text), iconButton("close", "Hide this warning", hide));
}

function draw({ health, notices, status }) {
  patch(
    byId("health"),
    heading("Audio and models"),
    health && h("p.notice", {}, `The models are ${health.lag.toFixed(1)} s behind the sound.`),
    notices.map(({ text, level }) => h("p.notice", { class: level === "warning" && "warn" }, text)),
    !health && !notices.length && h("p.empty", {}, "Nothing to report."),
  );
  // A warning that has gone and comes back is news again.
  for (const text of acknowledged) {
    if (!notices.some((notice) => notice.text === text)) acknowledged.delete(text);
  }
  const news = notices.filter(({ level, text }) => level === "warning" && !acknowledged.has(text));
  patch(
    byId("warnings"),
    status.live && [
      !status.on_record &&
        h("div.warning", {}, h("p", {}, "Off the record. Nothing said now is transcribed or kept.")),
      news.map(warning),
      health?.lag >= ALARMING_LAG_SECONDS &&
        h(
          "div.warning",
          {},
          h("p", {}, "The transcript is running behind. Speech is queued, and none is lost."),
        ),
    ],
  );
}

watch(["health", "notices", "status"], draw);
