// The minutes as they stand.

import { citations } from "./cited.js";
import { watch } from "./connection.js";
import { sending } from "./controls.js";
import { byId, h, patch } from "./dom.js";
import { editLine } from "./line-editor.js";
import { chooseExport, copyAsEmail } from "./share.js";
import { day } from "./time.js";
import { colour, icon, iconButton } from "./widgets.js";

const tickBox = (action, { text, done }) =>
  h(
    "button.tick",
    {
      role: "checkbox",
      "aria-checked": String(done),
      "aria-label": `Done: ${text}`,
      onclick: sending({ type: "close_action", action, closed: !done }),
    },
    done && icon("check"),
  );

const tags = ({ owner, due }) => [
  owner && h("span.tag", { title: "Owner" }, owner),
  due && h("span.tag.due", { title: "Due" }, due),
];

const lineRow = (line) =>
  h(
    `li.line.${line.section}`,
    { "data-key": line.id, class: line.done && "done" },
    line.section === "action" ? tickBox(line.action, line) : h("i.bullet"),
    h("p", { dir: "auto" }, h("span.words", {}, line.text), " ", tags(line), citations(line)),
    h(
      "div.row-tools.online",
      {},
      iconButton("edit", `Edit: ${line.text}`, () => editLine(line)),
    ),
  );

const carriedRow = (action) =>
  h(
    "li.line",
    { "data-key": action.id, class: action.done && "done" },
    tickBox(action.id, action),
    h(
      "p",
      { dir: "auto" },
      h("span.words", {}, action.text),
      " ",
      tags(action),
      h("small", {}, `${action.title}, ${day(action.date)}`),
    ),
  );

const group = (key, title, rows, tint) =>
  rows.length > 0 &&
  h(
    "section",
    { "data-key": key, "aria-label": title },
    h("h3", { class: tint, dir: "auto" }, title),
    h("ul", {}, rows),
  );

function drawMinutes({ lines, carried, agenda, notices, status }) {
  const rows = (section, belongs = () => true) =>
    lines.filter((line) => line.section === section && belongs(line)).map(lineRow);
  const notice = notices.find(({ subject }) => subject === "notes");
  const promise = status.live
    ? "Decisions, actions and notes appear here as the meeting goes on."
    : "There are no notes.";
  patch(
    byId("minutes"),
    notice ? h("p.notice", {}, notice.text) : !lines.length && h("p.empty", {}, promise),
    group("summary", "Overview", rows("summary")),
    group("decision", "Decisions", rows("decision")),
    group("action", "Actions", rows("action")),
    group("carried", "Actions from earlier meetings", carried.map(carriedRow)),
    group("question", "Open questions", rows("question")),
    group(
      "note",
      "Notes",
      rows("note", (line) => !agenda.items[line.item]),
    ),
    agenda.items.map(({ title }, index) =>
      group(
        `item-${index}`,
        title,
        rows("note", (line) => line.item === index),
        `tinted ${colour(index)}`,
      ),
    ),
  );
}

// The agenda changes every second, but only its titles matter here.
let drawnTitles;

watch(["lines", "carried", "notices", "status"], drawMinutes);
watch(["agenda"], (state) => {
  const titles = JSON.stringify(state.agenda.items.map((item) => item.title));
  if (titles !== drawnTitles) drawMinutes(state);
  drawnTitles = titles;
});

patch(
  byId("minutes-heading"),
  h("h2", {}, "Minutes"),
  h("button.quiet", { onclick: () => copyAsEmail() }, icon("copy"), "Copy as e-mail"),
  iconButton("download", "Export the minutes", chooseExport),
  iconButton("plus", "Add a line", () => editLine()),
);
