// The times after a line, each of which jumps to the turns behind it.

import { h } from "./dom.js";
import { showTurns } from "./transcript.js";

export const citations = ({ times, turns }) =>
  times.map(([first, time]) =>
    h(
      "button.cite",
      { "aria-label": `Show what was said at ${time}`, onclick: () => showTurns([first, ...turns]) },
      time,
    ),
  );
