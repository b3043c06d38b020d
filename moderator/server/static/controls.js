// Sends the chair's controls, at once or through a dialog.

import { request, state, watch } from "./connection.js";
import { h } from "./dom.js";
import { toast } from "./widgets.js";

export const send = (control) => request("control", control);

/** A click handler that sends `control`. The page changes when the server says that the meeting has. */
export const sending = (control) => () => send(control).catch((error) => toast(error.message));

export const field = (label, input) => h("label.field", {}, h("span", {}, label), input);

export const select = (name, choices, chosen) =>
  h(
    "select",
    { name },
    choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/** An input that suggests the speakers and the invitees. */
export function nameInput(attributes) {
  const names = new Set([...state.speakers.map((speaker) => speaker.name), ...state.about.invitees]);
  return [
    h("input", { list: "names", maxlength: 200, autocomplete: "off", ...attributes }),
    h(
      "datalist",
      { id: "names" },
      [...names].map((value) => h("option", { value })),
    ),
  ];
}

/**
 * `actions` are `{label, kind, run(values)}`, and the first is the default. The dialog closes when `run`
 * succeeds, and shows why when it does not. A closed dialog leaves the document.
 */
export function openDialog(title, body, ...actions) {
  const problem = h("p.problem", { role: "alert" });
  const buttons = actions.map(({ label, kind = "primary" }, index) =>
    h("button", { class: kind, formnovalidate: index > 0 }, label),
  );
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");

  async function onsubmit(event) {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    try {
      await actions[Math.max(0, buttons.indexOf(event.submitter))].run(
        Object.fromEntries(new FormData(form)),
      );
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
    }
    form.ariaBusy = null;
  }

  const footer = h("footer", {}, buttons[0], cancel, buttons.slice(1));
  const form = h("form", { onsubmit }, h("h2", {}, title), body, problem, footer);
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
  const first = form.querySelector("input:not([type=checkbox]), textarea, select");
  // With nothing to fill in, a stray Enter must not confirm something that cannot be undone.
  (first ?? cancel).focus();
  if (first instanceof HTMLInputElement) first.select();
}

/** Calls `forget` when turns are struck, for whatever holds words outside the server's parts. */
export function onStrike(forget) {
  let known;
  watch(["struck"], ({ struck }) => {
    if (known !== undefined && struck !== known) forget();
    known = struck;
  });
}

onStrike(() => document.querySelectorAll("dialog").forEach((dialog) => dialog.close()));
