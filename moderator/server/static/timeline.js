// The meeting from left to right: items, tangents, decisions and actions. Each jumps to the transcript.

import { watch } from "./connection.js";
import { byId, h, patch } from "./dom.js";
import { timestamp } from "./time.js";
import { showTime, showTurns, turnById } from "./transcript.js";
import { colour, percent } from "./widgets.js";

const AXIS_STEPS = [30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600];
const MOST_AXIS_STEPS = 8;

/** The time that the plan still asks for, laid out from now on. */
function stillPlanned({ agenda, clock, status }) {
  if (!status.live) return [];
  const waiting = [...agenda.items.keys()].filter((index) => !agenda.items[index].reached);
  let end = clock.now;
  return [agenda.current, ...waiting].flatMap((item) => {
    const { planned, used } = agenda.items[item] ?? {};
    return planned > used ? [{ item, start: end, end: (end += planned - used) }] : [];
  });
}

function axis(length) {
  const step = AXIS_STEPS.find((step) => length / step <= MOST_AXIS_STEPS) ?? length / MOST_AXIS_STEPS;
  const times = Array.from({ length: Math.ceil((0.94 * length) / step) }, (_, index) => index * step);
  return times.map((time) => h("span", { style: `left: ${percent(time / length)}` }, timestamp(time)));
}

watch(["timeline", "tangents", "clock", "agenda", "lines", "status"], (state) => {
  const { timeline, tangents, clock, agenda, lines, status } = state;
  const ahead = stillPlanned(state);
  const length = Math.max(ahead.at(-1)?.end ?? clock.now, 1);
  const title = (item) => agenda.items[item].title;
  const place = ({ start, end }) =>
    `left: ${percent(start / length)}; width: ${percent((end - start) / length)}`;
  const jump = (span, name) => {
    const label = `${name}, from ${timestamp(span.start)}`;
    return { style: place(span), title: label, "aria-label": label, onclick: () => showTime(span.start) };
  };
  // The minutes list the same lines, so these are left out of the tab order.
  const pin = (line) =>
    h(`button.pin.${line.section}`, {
      style: `left: ${percent(turnById(line.times[0][0]).start / length)}`,
      title: line.text,
      tabindex: -1,
      onclick: () => showTurns(line.turns),
    });
  patch(
    byId("timeline"),
    h(
      "div.pins",
      {},
      lines.filter((line) => ["decision", "action"].includes(line.section) && line.times.length).map(pin),
    ),
    h(
      "div.track",
      {},
      timeline.map((span) =>
        h(`button.${colour(span.item)}`, jump(span, title(span.item)), title(span.item)),
      ),
      tangents.map((span) => h("button.tangent", jump(span, `Off agenda: ${span.text}`))),
      ahead.map((span) =>
        h(
          `span.ahead.${colour(span.item)}`,
          { style: place(span) },
          span.item !== agenda.current && title(span.item),
        ),
      ),
      status.live && h("i.playhead", { style: `left: ${percent(clock.now / length)}` }),
    ),
    h("div.axis", { "aria-hidden": "true" }, axis(length)),
  );
});
