// On a narrow screen, one panel shows at a time.

import { byId, h, patch } from "./dom.js";

const TABS = { agenda: "Agenda", transcript: "Transcript", minutes: "Minutes" };

export function showTab(shown) {
  document.body.dataset.tab = shown;
  patch(
    byId("tabs"),
    Object.entries(TABS).map(([tab, label]) =>
      h("button", { "aria-current": String(tab === shown), onclick: () => showTab(tab) }, label),
    ),
  );
}

showTab("agenda");
