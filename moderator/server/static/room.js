// The view for a shared screen: the agenda, the clock, the current item and the nudge of the moment.

import { connect, watch } from "./connection.js";
import { byId, h, patch } from "./dom.js";
import { countdown, headline, isOver, plannedTotal, usedOfPlanned } from "./progress.js";
import { themeButton } from "./theme.js";
import { timestamp } from "./time.js";
import { bar, colour, itemNumber } from "./widgets.js";

function timer(item, index) {
  const { time, word } = countdown(item);
  return h(
    `div.timer.${colour(index)}`,
    { class: isOver(item) && "over" },
    h("p", { role: "timer" }, h("b", {}, time), ` ${word}`),
    item.planned && bar(item.used / item.planned),
  );
}

function row(item, index, current) {
  return h(
    `li.${colour(index)}`,
    { "aria-current": current && "step", class: isOver(item) && "over" },
    itemNumber(item, index, current),
    h("span.name", { dir: "auto" }, item.title),
    h("span.time", {}, item.reached ? usedOfPlanned(item) : item.planned && timestamp(item.planned)),
  );
}

let shownItem;

watch(["agenda", "clock"], (state) => {
  const { agenda, clock } = state;
  const { label, title } = headline(state);
  const item = agenda.items[agenda.current];
  const planned = plannedTotal(agenda);
  document.title = `${agenda.title} · Room view`;
  patch(
    byId("header"),
    h("h1", { dir: "auto" }, agenda.title),
    themeButton(),
    h("p", {}, h("b", {}, timestamp(clock.now)), planned > 0 && ` of ${timestamp(planned)}`),
  );
  patch(
    byId("now"),
    h("p.label", {}, label, item?.owner && ` · ${item.owner}`),
    h("h2", { dir: "auto" }, title),
    item && timer(item, agenda.current),
  );
  patch(
    byId("agenda"),
    agenda.items.map((item, index) => row(item, index, index === agenda.current)),
  );
  // Nobody is there to scroll a long agenda.
  if (shownItem !== agenda.current)
    byId("agenda").children[agenda.current]?.scrollIntoView({ block: "center" });
  shownItem = agenda.current;
});

watch(["nudge"], ({ nudge }) => patch(byId("nudge"), nudge && h("p", { dir: "auto" }, nudge.text)));

connect();
