// Questions about the meeting, and "catch me up".

import { citations } from "./cited.js";
import { request } from "./connection.js";
import { onStrike } from "./controls.js";
import { byId, h, patch } from "./dom.js";
import { showTab } from "./tabs.js";
import { iconButton } from "./widgets.js";

const CATCH_UP_MINUTES = [2, 5, 15];
let latest = 0;

function clear() {
  latest += 1;
  patch(byId("answer"));
}

async function consult(title, path, body) {
  const mine = (latest += 1);
  const show = (content) =>
    mine === latest &&
    patch(
      byId("answer"),
      h("div.heading", {}, h("h3", {}, title), iconButton("close", "Close the answer", clear)),
      content,
    );
  show(h("p.empty.working", {}, "Reading the transcript…"));
  try {
    const lines = await (await request(path, body)).json();
    const paragraphs = lines.map((line) => h("p", { dir: "auto" }, `${line.text} `, citations(line)));
    show(lines.length ? paragraphs : h("p.empty", {}, "There is nothing to report from that time."));
  } catch (error) {
    show(h("p.problem", {}, error.message));
  }
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  const question = byId("question").value;
  event.target.reset();
  consult(question, "ask", { question });
};

patch(
  byId("catch-up"),
  h("span", {}, "Catch me up on the last"),
  CATCH_UP_MINUTES.map((minutes) =>
    h(
      "button.small",
      {
        "aria-label": `Catch me up on the last ${minutes} minutes`,
        onclick: () => consult(`The last ${minutes} minutes`, "catch-up", { minutes }),
      },
      `${minutes} min`,
    ),
  ),
);

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, dialog")) return;
  event.preventDefault();
  showTab("minutes");
  byId("question").focus();
});

onStrike(clear);
