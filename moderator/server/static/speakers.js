// Talk time, and giving speakers their names.

import { state, watch } from "./connection.js";
import { field, nameInput, openDialog, send } from "./controls.js";
import { byId, h, patch } from "./dom.js";
import { timestamp } from "./time.js";
import { turnById } from "./transcript.js";
import { avatar, bar, colour, heading } from "./widgets.js";

function rename(speaker) {
  const names = state.speakers.map(({ name }) => name);
  const [input, list] = nameInput({ name: "name", value: speaker.name, required: true });
  const fill = (name) => () => {
    input.value = name;
    input.focus();
  };
  const choices = (label, offered) =>
    offered.length > 0 &&
    h(
      "div.choices",
      { role: "group", "aria-label": label },
      h("span", {}, label),
      offered.map((name) => h("button", { type: "button", onclick: fill(name) }, name)),
    );
  const quote = (turn) => h("blockquote", { dir: "auto" }, h("time", {}, timestamp(turn.start)), turn.text);
  openDialog(
    `Who is ${speaker.name}?`,
    [
      speaker.quotes.map(turnById).map(quote),
      field("Name", [input, list]),
      choices(
        "Invited",
        state.about.invitees.filter((name) => !names.includes(name)),
      ),
      choices(
        "Merge with",
        names.filter((name) => name !== speaker.name),
      ),
    ],
    { label: "Save", run: ({ name }) => send({ type: "rename", speaker: speaker.name, name }) },
  );
}

watch(["speakers"], ({ speakers }) => {
  const total = speakers.reduce((sum, { seconds }) => sum + seconds, 0) || 1;
  const row = (speaker, index) =>
    h(
      `button.speaker.${colour(index)}`,
      {
        "data-key": speaker.name,
        title: `${timestamp(speaker.seconds)} spoken. Click to rename or merge.`,
        "aria-label": `Rename or merge ${speaker.name}, ${timestamp(speaker.seconds)} spoken`,
        onclick: () => rename(speaker),
      },
      avatar(speaker.name),
      h("span.name", {}, speaker.name),
      bar(speaker.seconds / total),
      h("span.time", {}, `${Math.round((100 * speaker.seconds) / total)}%`),
    );
  patch(
    byId("speakers"),
    heading("Talk time"),
    speakers.map(row),
    !speakers.length && h("p.empty", {}, "Nobody has spoken yet."),
  );
});
