// Correcting and striking what is in the transcript.

import { state } from "./connection.js";
import { field, nameInput, openDialog, send } from "./controls.js";
import { h } from "./dom.js";
import { TIMESTAMP_PATTERN, parseTimestamp, timestamp } from "./time.js";

const STRIKE_WARNING =
  "The words are erased from the transcript, the search index, kept audio and every note made from them. " +
  "This cannot be undone.";

export function correctTurn(turn) {
  openDialog(
    `Correct the turn at ${timestamp(turn.start)}`,
    [
      field("Words", h("textarea", { name: "text", rows: 4, required: true, dir: "auto" }, turn.text)),
      field("Speaker", nameInput({ name: "speaker", value: turn.speaker, required: true })),
    ],
    {
      label: "Save",
      run: ({ text, speaker }) =>
        send({
          type: "correct",
          turn: turn.id,
          text: text === turn.text ? null : text,
          speaker: speaker === turn.speaker ? null : speaker,
        }),
    },
  );
}

export function strikeTurn(turn) {
  openDialog("Strike this turn?", [h("blockquote", { dir: "auto" }, turn.text), h("p", {}, STRIKE_WARNING)], {
    label: "Strike",
    kind: "danger",
    run: () => send({ type: "strike", turns: [turn.id] }),
  });
}

/** `turns` is every turn, so that the dialog can say how many would go. */
export function strikeStretch(turns) {
  const time = (name, attributes) =>
    h("input", { name, pattern: TIMESTAMP_PATTERN, oninput: count, ...attributes });
  const from = time("start", { value: timestamp(Math.max(0, state.clock.now - 60)), required: true });
  const to = time("end", { placeholder: "now" });
  const tally = h("b");
  const stretch = () => ({
    start: parseTimestamp(from.value),
    end: to.value ? parseTimestamp(to.value) : null,
  });

  function count() {
    const { start, end } = stretch();
    const hit = [...turns.values()].filter((turn) => turn.end > start && turn.start < (end ?? Infinity));
    tally.textContent = `${hit.length} ${hit.length === 1 ? "turn" : "turns"}. `;
    to.setCustomValidity(end !== null && end <= start ? "The end must come after the start." : "");
  }

  count();
  openDialog(
    "Strike a stretch",
    [h("div.pair", {}, field("From (m:ss)", from), field("To", to)), h("p", {}, tally, STRIKE_WARNING)],
    { label: "Strike", kind: "danger", run: () => send({ type: "strike", ...stretch() }) },
  );
}
