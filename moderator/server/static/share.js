// Taking the minutes away: to the clipboard, or as a file.

import { request, state } from "./connection.js";
import { field, openDialog, select } from "./controls.js";
import { h } from "./dom.js";
import { toast } from "./widgets.js";

const FORMATS = Object.entries({
  docx: "Word document",
  html: "Web page with the timeline",
  md: "Markdown",
  email: "E-mail text",
  csv: "Actions as CSV",
  vtt: "Transcript as WebVTT",
  srt: "Transcript as SubRip",
  json: "The whole record as JSON",
});
const FOR_SENDING = ["docx", "html", "md", "email"];
const EXTRAS = { transcript: "Transcript", tangents: "Tangents", nudges: "Nudges", "talk-time": "Talk time" };

export async function copyAsEmail() {
  let text;
  try {
    text = state.goodbye?.email ?? (await (await request("export", { format: "email" })).text());
  } catch (error) {
    return toast(error.message);
  }
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied. Paste it into an e-mail.");
  } catch {
    // Browsers withhold the clipboard over plain HTTP from another machine, and some after any wait.
    const box = h("textarea", { rows: 14, readonly: true, onfocus: () => box.select() }, text);
    openDialog("Copy as e-mail", field("Copy this text", box), { label: "Done", run() {} });
  }
}

async function download({ format, ...ticked }) {
  const response = await request("export", { format, include: Object.keys(ticked) });
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `minutes-${state.about.id}.${format === "email" ? "txt" : format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

export function chooseExport() {
  const format = select("format", FORMATS);
  const extras = h(
    "fieldset",
    {},
    h("legend", {}, "Also include"),
    Object.entries(EXTRAS).map(([name, label]) =>
      h("label", {}, h("input", { type: "checkbox", name }), label),
    ),
  );
  format.onchange = () => (extras.disabled = !FOR_SENDING.includes(format.value));
  openDialog("Export the minutes", [field("Format", format), extras], { label: "Download", run: download });
}
