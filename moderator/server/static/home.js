// The server's home page: its running and past meetings, and search through them all.

import { report, request, token } from "./connection.js";
import { byId, h, patch } from "./dom.js";
import { foundRow, meetingRow } from "./meeting-rows.js";
import "./start.js";
import { themeButton } from "./theme.js";
import { heading } from "./widgets.js";

const REFRESH_MILLISECONDS = 2000;
const TYPING_MILLISECONDS = 250;
const PAGE = 30;
const LONGEST_PAGE = 1000;
const search = byId("search");
let limit = PAGE;
let listing, found, refreshing, typing;

const isRunning = ({ status }) => status === "live" || status === "finishing";

const card = (title, note, ...body) =>
  h("section.card", { "data-key": title, "aria-label": title }, heading(title, h("span", {}, note)), body);

const list = (meetings) =>
  h(
    "ul",
    {},
    meetings.map((meeting) => h("li", { "data-key": meeting.id }, meetingRow(meeting, refresh))),
  );

function showMore() {
  limit = Math.min(LONGEST_PAGE, limit + PAGE);
  refresh();
}

function draw() {
  const running = listing.meetings.filter(isRunning);
  const past = listing.meetings.filter((meeting) => !isRunning(meeting));
  byId("load").textContent = `${running.length} of ${listing.capacity} running`;
  byId("load").className =
    `pill ${running.length >= listing.capacity ? "warn" : running.length ? "good" : ""}`;
  if (found) {
    const rows = found.meetings.map((each) => foundRow(each, found.words));
    const nothing = h("p.nothing", {}, "No meeting holds those words.");
    return patch(byId("meetings"), card("Search results", "", rows.length ? h("ul", {}, rows) : nothing));
  }
  patch(
    byId("meetings"),
    running.length > 0 && card("Live now", "", list(running)),
    card(
      "Past meetings",
      listing.damaged.length > 0 && `${listing.damaged.length} could not be read`,
      past.length
        ? list(past)
        : h("p.nothing", {}, "Meetings will be here, with their minutes, once they end."),
      listing.more &&
        limit < LONGEST_PAGE &&
        h("button.quiet.more", { onclick: showMore }, "Show older meetings"),
    ),
  );
}

async function refresh() {
  try {
    if (!listing || !document.hidden) listing = await (await request(`meetings?limit=${limit}`)).json();
    byId("home").hidden = false;
    report("");
    draw();
  } catch (error) {
    if (error.refused) return askForToken();
    report(error.message);
  }
  clearTimeout(refreshing);
  refreshing = setTimeout(refresh, REFRESH_MILLISECONDS);
}

async function find() {
  const words = search.value.trim();
  try {
    const meetings = words && (await (await request(`search?q=${encodeURIComponent(words)}`)).json());
    if (words !== search.value.trim()) return;
    found = meetings && { words, meetings };
    draw();
  } catch (error) {
    report(error.message);
  }
}

function askForToken() {
  const gate = byId("gate");
  [byId("home").hidden, gate.hidden] = [true, false];
  gate.querySelector(".problem").textContent = token ? "That is not this server's token." : "";
  gate.elements.token.focus();
  gate.onsubmit = (event) => {
    event.preventDefault();
    location.hash = gate.elements.token.value.trim();
  };
}

search.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(find, TYPING_MILLISECONDS);
};
byId("header").append(themeButton());
if (token) refresh();
else askForToken();
