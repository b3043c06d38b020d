// The transcript. It can hold many thousand turns, so a change touches only the rows it concerns.

import { query, state, watch } from "./connection.js";
import { correctTurn, strikeStretch, strikeTurn } from "./corrections.js";
import { byId, h } from "./dom.js";
import { showTab } from "./tabs.js";
import { timestamp } from "./time.js";
import { avatar, colour } from "./widgets.js";

const NEAR_END_PIXELS = 40;
const [list, scroller, find] = ["turns", "scroller", "find"].map(byId);
const turns = new Map();
const rows = new Map();
let following = true;
let colouredFor = [];

export const turnById = (id) => turns.get(id);
const turnOf = (row) => turns.get(Number(row.dataset.turn));

// One pair of buttons moves to the row in hand, which keeps the page small and the tab order short.
const tools = h(
  "div.row-tools.online",
  {},
  h("button.small", { onclick: () => correctTurn(turnOf(tools.parentElement)) }, "Correct"),
  h("button.small", { onclick: () => strikeTurn(turnOf(tools.parentElement)) }, "Strike"),
);

function put(turn) {
  const row = rows.get(turn.id) ?? h("li", { tabindex: -1, "data-turn": turn.id });
  turns.set(turn.id, turn);
  row.replaceChildren(
    avatar(turn.speaker),
    h("b", {}, turn.speaker),
    h("time", {}, timestamp(turn.start)),
    h("p", { dir: "auto" }, turn.text),
  );
  paint(row);
  filter(row);
  if (rows.has(turn.id)) return;
  rows.set(turn.id, row);
  let before = list.lastElementChild;
  while (before && turnOf(before).start > turn.start) before = before.previousElementSibling;
  list.insertBefore(row, before ? before.nextSibling : list.firstChild);
}

function drop(id) {
  rows.get(id)?.remove();
  rows.delete(id);
  turns.delete(id);
}

function paint(row) {
  const { speaker } = turnOf(row);
  row.firstChild.className = `avatar ${colour(state.speakers.findIndex(({ name }) => name === speaker))}`;
}

function filter(row) {
  const { speaker, text } = turnOf(row);
  row.hidden = !`${speaker} ${text}`.toLowerCase().includes(find.value.trim().toLowerCase());
}

function explainEmptiness() {
  const shown = list.querySelector("li:not([hidden])");
  const reason = turns.size ? "No turn holds those words." : "What is said appears here.";
  byId("no-turns").textContent = shown ? "" : reason;
}

function follow(on) {
  following = on;
  byId("latest").hidden = on;
  if (on) scroller.scrollTop = scroller.scrollHeight;
}

export function showTurns(ids) {
  const cited = ids.map((id) => rows.get(id)).filter(Boolean);
  if (!cited.length) return;
  showTab("transcript");
  if (find.value) {
    find.value = "";
    find.oninput();
  }
  list.querySelectorAll(".cited").forEach((row) => row.classList.remove("cited"));
  cited.forEach((row) => row.classList.add("cited"));
  following = false;
  cited[0].scrollIntoView({ block: "center" });
  cited[0].focus({ preventScroll: true });
  follow(atEnd());
}

export function showTime(time) {
  const row = [...list.children].find((row) => turnOf(row).end > time) ?? list.lastElementChild;
  if (row) showTurns([turnOf(row).id]);
}

const atEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PIXELS;

watch(["turns"], ({ turns: change, speakers, status }) => {
  if (change.whole && !turns.size) following = status.live;
  const kept = new Set(change.put.map((turn) => turn.id));
  (change.whole ? [...turns.keys()].filter((id) => !kept.has(id)) : change.gone).forEach(drop);
  change.put.forEach(put);
  // Colours go by the order of speakers, which a merge or a strike can change.
  if (colouredFor.some(({ name }, index) => speakers[index]?.name !== name)) rows.forEach(paint);
  colouredFor = speakers;
  explainEmptiness();
  // A search result on the home page leads to its turn.
  if (query.has("turn")) showTurns([Number(query.get("turn"))]);
  query.delete("turn");
});

let marked = "";

watch(["marks", "turns", "agenda"], ({ marks, agenda }) => {
  const titles = agenda.items.map((item) => item.title);
  const wanted = JSON.stringify([marks, titles]);
  if (wanted === marked) return;
  marked = wanted;
  const off = new Set(marks.off);
  for (const [id, row] of rows) {
    row.classList.toggle("off", off.has(id));
    if (id in marks.openings) row.dataset.opens = titles[marks.openings[id]];
    else delete row.dataset.opens;
  }
});

watch(["partial"], ({ partial }) => (byId("partial").textContent = partial ?? ""));

const resized = new ResizeObserver(() => following && follow(true));
[list, scroller, byId("partial")].forEach((element) => resized.observe(element));

// Growth and resizing fire scroll events too, so only a move upwards ends the following.
let lastTop = 0;
scroller.onscroll = () => {
  following = atEnd() || (following && scroller.scrollTop >= lastTop);
  byId("latest").hidden = following;
  lastTop = scroller.scrollTop;
};

function offerTools({ target }) {
  const row = target.closest("li");
  if (row && tools.parentElement !== row && !document.querySelector("dialog")) row.append(tools);
}
list.addEventListener("focusin", offerTools);
list.addEventListener("pointermove", offerTools);

list.onkeydown = (event) => {
  const shown = [...list.querySelectorAll("li:not([hidden])")];
  const here = shown.indexOf(event.target.closest("li"));
  const up = here < 0 ? shown.length - 1 : here - 1;
  const row = shown[{ ArrowDown: here + 1, ArrowUp: up, Home: 0, End: shown.length - 1 }[event.key]];
  if (!row) return;
  event.preventDefault();
  row.focus();
};

find.oninput = () => {
  rows.forEach(filter);
  explainEmptiness();
};
byId("latest").onclick = () => follow(true);
byId("strike-stretch").onclick = () => strikeStretch(turns);
