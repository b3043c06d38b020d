// Adding, editing and removing a line of the minutes.

import { state } from "./connection.js";
import { field, nameInput, openDialog, select, send } from "./controls.js";
import { h } from "./dom.js";

const SECTIONS = Object.entries({
  note: "Note",
  decision: "Decision",
  action: "Action",
  question: "Open question",
  summary: "Overview",
});

// randomUUID is missing when the page is opened from another machine over plain HTTP.
const newId = () => `chair-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;

export function editLine(existing) {
  const line = existing ?? { id: newId(), section: "note", item: state.agenda.current, turns: [] };
  const items = [["", "None"], ...state.agenda.items.map((item, index) => [index, item.title])];
  const kind = select("section", SECTIONS, line.section);
  const forActions = h(
    "div.pair",
    {},
    field("Owner", nameInput({ name: "owner", value: line.owner })),
    field("Due", h("input", { name: "due", value: line.due, maxlength: 200, autocomplete: "off" })),
  );
  kind.onchange = () => (forActions.hidden = kind.value !== "action");
  kind.onchange();

  const save = ({ text, section, item, owner, due }) =>
    send({
      type: "write_line",
      id: line.id,
      section,
      text,
      // An edited line keeps its turns, so that striking them still erases it.
      turns: line.turns,
      item: item === "" ? null : Number(item),
      ...(section === "action" && { owner: owner.trim() || null, due: due.trim() || null }),
    });
  const remove = { label: "Remove", kind: "end", run: () => send({ type: "remove_line", id: line.id }) };
  openDialog(
    existing ? "Edit this line" : "Add a line",
    [
      field("Words", h("textarea", { name: "text", rows: 3, required: true, dir: "auto" }, line.text)),
      h("div.pair", {}, field("Kind", kind), field("Agenda item", select("item", items, line.item))),
      forActions,
    ],
    { label: "Save", run: save },
    ...(existing ? [remove] : []),
  );
}
