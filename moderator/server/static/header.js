// The title, the clock, and the controls for the meeting as a whole.

import { state, watch } from "./connection.js";
import { field, openDialog, select, send, sending } from "./controls.js";
import { byId, h, patch } from "./dom.js";
import { gauges } from "./health.js";
import { languageChoices, languageName } from "./languages.js";
import { microphoneButton } from "./microphone.js";
import { plannedTotal } from "./progress.js";
import { themeButton } from "./theme.js";
import { day, timestamp } from "./time.js";
import { icon } from "./widgets.js";

function chooseLanguage() {
  openDialog(
    "Language",
    field("Spoken from now on", select("language", languageChoices(), state.about.fixed_language)),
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
    microphoneButton(state),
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

watch(["clock", "agenda", "status", "about", "health", "goodbye", "sending"], () => {
  const { agenda, clock, status, about, health, access, goodbye } = state;
  document.title = `${agenda.title} · Moderator`;
  document.body.classList.toggle("off-record", status.live && !status.on_record);
  document.body.classList.toggle("closed", Boolean(goodbye));
  const planned = plannedTotal(agenda);
  const logo = h("img", { src: "/static/icon.svg", alt: "" });
  patch(
    byId("header"),
    access.served
      ? h("a.home", { href: "/", title: "All meetings", "aria-label": "All meetings" }, logo)
      : logo,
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
