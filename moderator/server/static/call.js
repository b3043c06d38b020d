// What the chair decides in a call: that everyone was told, and whether the chat may use the minutes.

import { watch } from "./connection.js";
import { sending } from "./controls.js";
import { byId, h, patch } from "./dom.js";

const confirmation = () =>
  h(
    "div.warning",
    {},
    h("p", {}, "Tell everyone that the call is being transcribed. Until then, nothing is."),
    h("button.primary", { onclick: sending({ type: "record", on: true }) }, "Everyone has been told"),
  );

const commands = (on) =>
  h(
    "p.notice",
    {},
    on
      ? "Anyone in the call can use !recap, !ask, !action, !park and !next. "
      : "!recap, !ask, !action, !park and !next are off. With them, a late guest can read what came before. ",
    h(
      "button",
      { onclick: sending({ type: "chat_commands", on: !on }) },
      `Turn chat commands ${on ? "off" : "on"}`,
    ),
  );

watch(["call", "status"], ({ call, status }) =>
  patch(
    byId("call"),
    status.live && call.told_by && [call.told_by === "nobody" && confirmation(), commands(call.commands)],
  ),
);
