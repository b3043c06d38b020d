// The title, the clock, and the controls for the meeting as a whole.

import { state, watch } from "./connection.js";
import { field, openDialog, select, send, sending } from "./controls.js";
import { byId, h, patch } from "./dom.js";
import { gauges } from "./health.js";
import { plannedTotal } from "./progress.js";
import { themeButton } from "./theme.js";
import { day, timestamp } from "./time.js";
import { icon } from "./widgets.js";

const LANGUAGES =
  `af ar bg bn bs ca cs cy da de el en es et eu fa fi fr gl he hi hr hu hy id is it ja ka kk ko lt lv
  mk mr ms ne nl no pl pt ro ru sk sl sq sr sv sw ta te th tl tr uk ur vi zh`.split(/\s+/);
const languageNames = new Intl.DisplayNames("en", { type: "language" });
const languageName = (code) => (/^[a-z]{2,3}$/.test(code) ? languageNames.of(code) : code);

function chooseLanguage() {
  const named = LANGUAGES.map((code) => [code, languageName(code)]).sort((a, b) => a[1].localeCompare(b[1]));
  const choices = [["", "Detect it"], ...named];
  openDialog(
    "Language",
    field("Spoken from now on", select("language", choices, state.about.fixed_language)),
    {
      label: "Set language",
      run: ({ language }) => send({ type: "set_language", language: language || null }),
    },
  );
}

function confirmEnd() {
  openDialog("End the meeting?", h("p", {}, "Moderator stops listening and writes the final minutes."), {
    label: "End meeting",
    kind: "danger",
    run: () => send({ type: "end" }),
  });
}

function badge({ status, clock }) {
  if (!status.live) return h("span.pill", {}, clock.ended ? "Ended" : "Not running");
  return status.on_record ? h("span.pill.live", {}, "Live") : h("span.pill.warn", {}, "Off the record");
}

function liveControls({ status, about }) {
  const record = status.on_record ? "Go off the record" : "Go back on the record";
  return [
    h(
      "button.quiet",
      { onclick: chooseLanguage, "aria-label": "Change the language" },
      icon("globe"),
      h("span.wide", {}, about.language ? languageName(about.language) : "Language"),
    ),
    h(
      "button",
      {
        class: !status.on_record && "primary",
        "aria-label": record,
        onclick: sending({ type: "record", on: !status.on_record }),
      },
      icon(status.on_record ? "muted" : "mic"),
      h("span.wide", {}, record),
    ),
    h(
      "button.end",
      { onclick: confirmEnd, "aria-label": "End meeting" },
      "End",
      h("span.wide", {}, "meeting"),
    ),
  ];
}

watch(["clock", "agenda", "status", "about", "health", "goodbye"], () => {
  const { agenda, clock, status, about, health, access, goodbye } = state;
  document.title = `${agenda.title} · Moderator`;
  document.body.classList.toggle("off-record", status.live && !status.on_record);
  document.body.classList.toggle("closed", Boolean(goodbye));
  const planned = plannedTotal(agenda);
  patch(
    byId("header"),
    h("img", { src: "/static/icon.svg", alt: "" }),
    h("div.title", {}, h("h1", { dir: "auto" }, agenda.title), h("p", {}, day(about.date))),
    h(
      "div.clock",
      {},
      badge(state),
      h("b", { role: "timer" }, timestamp(clock.now)),
      planned > 0 && h("span", {}, `of ${timestamp(planned)}`),
      health && status.on_record && gauges(health),
    ),
    h(
      "div.tools",
      { "data-key": "tools" },
      themeButton(),
      h(
        "a.button.quiet.online",
        { href: access.room, target: "_blank", rel: "noopener", "aria-label": "Open the room view" },
        icon("screen"),
        h("span.wide", {}, "Room view"),
      ),
      status.live && !goodbye && liveControls(state),
    ),
  );
});
