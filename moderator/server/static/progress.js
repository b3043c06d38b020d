// Where the meeting stands on its agenda, in words that the dashboard and the room view share.

import { timestamp } from "./time.js";

export const isOver = (item) => Boolean(item.planned) && item.used > item.planned;

export const plannedTotal = (agenda) => agenda.items.reduce((total, item) => total + (item.planned ?? 0), 0);

export const usedOfPlanned = (item) =>
  timestamp(item.used) + (item.planned ? ` / ${timestamp(item.planned)}` : "");

export function countdown(item) {
  if (!item.planned) return { time: timestamp(item.used), word: "so far" };
  return { time: timestamp(Math.abs(item.planned - item.used)), word: isOver(item) ? "over" : "left" };
}

export function headline({ agenda, clock }) {
  const { items, current, given } = agenda;
  if (current !== null) {
    return { label: given ? `Item ${current + 1} of ${items.length}` : "Topic", title: items[current].title };
  }
  const reached = items.filter((item) => item.reached).length;
  const label = given ? `${reached} of ${items.length} items reached` : "No agenda";
  if (clock.ended) return { label, title: "The meeting has ended" };
  return { label, title: reached ? "Between items" : "Waiting for the meeting to open" };
}
