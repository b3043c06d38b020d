// The home page's form for a new meeting.

import { openMicrophone, wantMicrophone } from "./capture.js";
import { token } from "./connection.js";
import { byId, h } from "./dom.js";
import { languageChoices } from "./languages.js";
import { pageOf } from "./meeting-rows.js";
import { icon } from "./widgets.js";

const LABELS = { link: "Join the call", file: "Upload and replay", microphone: "Start listening" };
const form = byId("start");
const [button, problem] = [form.querySelector(".primary"), form.querySelector(".problem")];

function showWay() {
  const way = form.elements.way.value;
  form.querySelectorAll("[data-way]").forEach((fields) => (fields.disabled = fields.dataset.way !== way));
  if (!form.ariaBusy) button.textContent = LABELS[way];
}

/** Not fetch, which cannot tell how far an upload has come. */
const post = (fields) =>
  new Promise((resolve, reject) => {
    const upload = new XMLHttpRequest();
    upload.open("POST", "/api/meetings");
    upload.setRequestHeader("Authorization", `Bearer ${token}`);
    upload.upload.onprogress = ({ loaded, total }) => {
      if (fields.has("file")) button.textContent = `Uploading… ${Math.floor((100 * loaded) / total)} %`;
    };
    upload.onload = () =>
      upload.status === 201 ? resolve(JSON.parse(upload.response)) : reject(new Error(upload.response));
    upload.onerror = () => reject(new Error("The server cannot be reached, or it cut the upload short."));
    upload.send(fields);
  });

async function start() {
  const fields = new FormData(form);
  const [agenda] = byId("agenda-file").files;
  fields.delete("way");
  if (agenda) fields.set("agenda", agenda);
  // Leave is asked first, so that a refusal leaves no empty meeting behind.
  if (fields.has("microphone")) (await openMicrophone()).getTracks().forEach((track) => track.stop());
  const meeting = await post(fields);
  if (fields.has("microphone")) wantMicrophone(meeting.id, true);
  form.reset();
  location.assign(pageOf(meeting));
}

form.onsubmit = async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  [form.ariaBusy, problem.textContent] = ["true", ""];
  await start().catch((error) => (problem.textContent = error.message));
  form.ariaBusy = null;
  showWay();
};
form.onchange = showWay;
form.querySelectorAll("[data-icon]").forEach((label) => label.prepend(icon(label.dataset.icon)));
form.elements.language.append(...languageChoices().map(([value, name]) => h("option", { value }, name)));
showWay();
