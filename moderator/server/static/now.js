// The current item, whether talk is on it, and the nudge of the moment.

import { watch } from "./connection.js";
import { sending } from "./controls.js";
import { byId, h, patch } from "./dom.js";
import { countdown, headline, isOver } from "./progress.js";
import { icon } from "./widgets.js";

/** The first unreached item after the current one, or failing that before it. */
function nextItem({ items, current }) {
  const waiting = [...items.keys()].filter((index) => !items[index].reached);
  return waiting.find((index) => index > (current ?? -1)) ?? waiting[0];
}

function timer(item) {
  const { time, word } = countdown(item);
  return h("p.countdown", { class: isOver(item) && "over" }, h("b", {}, time), ` ${word}`);
}

function steering(agenda) {
  const { current } = agenda;
  const next = nextItem(agenda);
  return h(
    "div.tools.online",
    { "data-key": "steering" },
    current !== null && [
      h("button", { onclick: sending({ type: "extend", item: current, minutes: 5 }) }, "+5 min"),
      h("button", { onclick: sending({ type: "move", item: null }) }, icon("pause"), "Break"),
    ],
    next !== undefined &&
      h(
        "button.primary",
        { "data-key": "next", onclick: sending({ type: "move", item: next }) },
        "Next item",
        icon("next"),
      ),
  );
}

watch(["agenda", "clock", "status"], (state) => {
  const { agenda, status } = state;
  const { label, title } = headline(state);
  const item = agenda.items[agenda.current];
  const judged = item && agenda.given && status.live && status.on_record;
  patch(
    byId("now"),
    h(
      "div.subject",
      {},
      h("p.label", {}, label, item?.owner && ` · ${item.owner}`),
      h(
        "div",
        {},
        h("h2", { dir: "auto" }, title),
        judged &&
          (status.on_topic ? h("span.pill.good", {}, "On topic") : h("span.pill.warn", {}, "Off topic")),
      ),
    ),
    item && timer(item),
    status.live && steering(agenda),
  );
});

watch(["nudge", "tangents"], ({ nudge, tangents }) => {
  if (!nudge) return patch(byId("nudge"));
  const tangent = tangents.find((tangent) => tangent.nudge === nudge.id);
  const dismiss = sending({ type: "dismiss", nudge: nudge.id });
  patch(
    byId("nudge"),
    h("p", { dir: "auto" }, nudge.text),
    h(
      "div.tools.online",
      { "data-key": `nudge-${nudge.id}` },
      tangent &&
        !tangent.kept &&
        h("button", { onclick: sending({ type: "park", tangent: tangent.id }) }, "Park it"),
      h(
        "button",
        { "data-key": "dismiss", onclick: dismiss },
        nudge.kind === "off_agenda" ? "That was on topic" : "Dismiss",
      ),
    ),
  );
});
