// A meeting as the home page lists it.

import { request } from "./connection.js";
import { openDialog } from "./controls.js";
import { h } from "./dom.js";
import { day, timestamp } from "./time.js";
import { avatar, colour, iconButton, lagPill } from "./widgets.js";

const MOST_FACES = 5;
const PILLS = {
  live: ["live", "Live"],
  finishing: ["warn", "Finishing"],
  unfinished: ["warn", "Unfinished"],
};

const count = (number, noun) => number > 0 && `${number} ${noun}${number === 1 ? "" : "s"}`;
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const hour = (date) => new Date(date).toLocaleTimeString(undefined, { timeStyle: "short" });

/** On this page's own origin, whatever address the server takes itself to have. */
export function pageOf({ links }, query = "") {
  const { pathname, hash } = new URL(links.chair);
  return pathname + query + hash;
}

function confirmation(meeting, done) {
  const [question, text, label, path, method] =
    meeting.status === "live"
      ? ["End", "Moderator stops listening and writes the final minutes.", "End meeting", "/end", "POST"]
      : ["Delete", "Its transcript, its minutes and any kept audio go for good.", "Delete", "", "DELETE"];
  const run = () => request(`meetings/${meeting.id}${path}`, null, method).then(done);
  return () =>
    openDialog(`${question} “${meeting.title}”?`, h("p", {}, text), { label, kind: "danger", run });
}

export function meetingRow(meeting, changed) {
  const { title, status, date, source, speakers, lag, warnings } = meeting;
  const [tint, label] = PILLS[status] ?? [];
  const tool =
    status === "live"
      ? h("button.end", { onclick: confirmation(meeting, changed), "aria-label": `End ${title}` }, "End")
      : iconButton("bin", `Delete ${title}`, confirmation(meeting, changed));
  return h(
    "div.meeting",
    { class: status === "live" && "running" },
    h(
      "div.about",
      {},
      h("h3", { dir: "auto" }, h("a", { href: pageOf(meeting) }, title)),
      h("p", {}, joined(`${day(date)}, ${hour(date)}`, source)),
      status !== "ended" && warnings.length > 0 && h("p.warn", {}, warnings.at(-1)),
    ),
    lagPill(lag, "wide"),
    h("span.outcomes", {}, joined(count(meeting.decisions, "decision"), count(meeting.actions, "action"))),
    h(
      "div.people",
      { role: "img", "aria-label": speakers.join(", ") || "Nobody has spoken" },
      speakers.slice(0, MOST_FACES).map((name, index) => h(`span.${colour(index)}`, {}, avatar(name))),
    ),
    label && h(`span.pill.${tint}`, {}, label),
    h("time", {}, timestamp(meeting.duration)),
    changed && h("div.tools", { "data-key": "tools" }, tool),
  );
}

/** The index matches by stem, so a word is marked if it begins as one of those sought does. */
function marked(text, words) {
  const stems = (words.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word) =>
    word.replace(/(?<=...)(ing|ed|e?s)$/, ""),
  );
  const matches = (word) => stems.some((stem) => (stem.length > 2 ? word.startsWith(stem) : word === stem));
  return text
    .split(/([\p{L}\p{N}]+)/u)
    .map((part) => (matches(part.toLowerCase()) ? h("mark", {}, part) : part));
}

export function foundRow({ meeting, turns }, words) {
  const quote = ({ id, speaker, start, text }) =>
    h(
      "a.quote",
      { href: pageOf(meeting, `?turn=${id}`) },
      h("time", {}, timestamp(start)),
      h("p", { dir: "auto" }, h("b", {}, speaker), marked(text, words)),
    );
  return h(
    "li",
    { "data-key": meeting.id },
    meetingRow(meeting),
    h(
      "ul.quotes",
      {},
      turns.map((turn) => h("li", {}, quote(turn))),
    ),
  );
}
