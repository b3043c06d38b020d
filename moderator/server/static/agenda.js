// The agenda, with time used against time planned.

import { watch } from "./connection.js";
import { field, openDialog, send, sending } from "./controls.js";
import { byId, h, patch } from "./dom.js";
import { isOver, usedOfPlanned } from "./progress.js";
import { bar, colour, heading, iconButton, itemNumber } from "./widgets.js";

const minutesInput = (attributes) =>
  h("input", { name: "minutes", type: "number", min: 0.5, max: 1440, step: "any", ...attributes });

function addItem() {
  const title = h("input", { name: "title", required: true, maxlength: 200, autocomplete: "off" });
  openDialog("Add an item", [field("Title", title), field("Minutes (optional)", minutesInput())], {
    label: "Add item",
    run: ({ title, minutes }) => send({ type: "add_item", title, minutes: Number(minutes) || null }),
  });
}

function extendItem(item, title) {
  openDialog(`More time for ${title}`, field("Minutes to add", minutesInput({ value: 5, required: true })), {
    label: "Extend",
    run: ({ minutes }) => send({ type: "extend", item, minutes: Number(minutes) }),
  });
}

function row(item, index, { agenda, status, clock }) {
  const current = index === agenda.current;
  const missed = clock.ended && !item.reached;
  return h(
    `li.item.${colour(index)}`,
    { "aria-current": current && "step", class: isOver(item) && "over" },
    itemNumber(item, index, current),
    h(
      "div",
      {},
      h("p.name", { dir: "auto" }, `${item.title} `, h("small", {}, item.owner)),
      h(
        "div.meta",
        {},
        item.planned && bar(item.used / item.planned),
        h("span.time", {}, missed ? "Never reached" : usedOfPlanned(item)),
      ),
      current &&
        item.details.length > 0 &&
        h(
          "ul.details",
          {},
          item.details.map((detail) => h("li", {}, detail)),
        ),
    ),
    status.live &&
      h(
        "div.row-tools.online",
        {},
        iconButton("plus", `Extend ${item.title}`, () => extendItem(index, item.title)),
        iconButton("play", `Move to ${item.title}`, sending({ type: "move", item: index })),
      ),
  );
}

watch(["agenda", "status", "clock"], (state) => {
  const { agenda, status } = state;
  patch(
    byId("agenda"),
    heading(agenda.given ? "Agenda" : "Topics", status.live && iconButton("plus", "Add an item", addItem)),
    h(
      "ol",
      {},
      agenda.items.map((item, index) => row(item, index, state)),
    ),
    !agenda.items.length && h("p.empty", {}, "There is no agenda. Topics are listed as they are found."),
  );
});
