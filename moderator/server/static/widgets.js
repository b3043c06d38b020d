// Small pieces that several panels use.

import { byId, h } from "./dom.js";

const ICONS = {
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  globe: "M12 3a9 9 0 100 18 9 9 0 000-18zM3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
  mic: "M9 6a3 3 0 016 0v5a3 3 0 01-6 0zM5.5 11a6.5 6.5 0 0013 0M12 18v3",
  muted: "M9 6a3 3 0 016 0v5a3 3 0 01-6 0zM5.5 11a6.5 6.5 0 0013 0M12 18v3M4 3l16 17",
  next: "M5 12h14M13 6l6 6-6 6",
  pause: "M9 5v14M15 5v14",
  play: "M8 5l11 7-11 7z",
  plus: "M12 5v14M5 12h14",
  screen: "M3 5h18v11H3zM8 20h8M12 16v4",
  theme: "M20 14.5A8.5 8.5 0 119.5 4 7 7 0 0020 14.5z",
  upload: "M12 15V4M7 8.5l5-5 5 5M5 20h14",
};
const SVG = "http://www.w3.org/2000/svg";
const COLOURS = 6;
const NOTICEABLE_LAG_SECONDS = 3;

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

export const iconButton = (name, label, onclick) =>
  h("button.icon", { onclick, title: label, "aria-label": label }, icon(name));

export const heading = (title, ...tools) => h("div.heading", {}, h("h2", {}, title), tools);

export const colour = (index) => `c${index % COLOURS}`;

export const percent = (share) => `${(100 * Math.max(0, Math.min(1, share))).toFixed(2)}%`;

export const bar = (share) => h("div.bar", {}, h("i", { style: `width: ${percent(share)}` }));

export const itemNumber = ({ reached }, index, current) =>
  h("span.number", { class: reached && "reached" }, reached && !current ? icon("check") : index + 1);

export const lagPill = (lag, classes) =>
  lag >= NOTICEABLE_LAG_SECONDS && h("span.pill.warn", { class: classes }, `${Math.round(lag)} s behind`);

export function avatar(name) {
  const words = name.trim().split(/\s+/);
  const ends = words.length > 1 ? [words[0], words.at(-1)] : words;
  const initials = ends.map((word) => (/^\d\d$/.test(word) ? word : [...word][0])).join("");
  return h("span.avatar", { "aria-hidden": "true" }, initials.toUpperCase());
}

let toastTimer;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 5000);
}
