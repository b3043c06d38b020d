// The link to the server: the token, requests, and the feed that keeps `state` up to date.

import { byId } from "./dom.js";

const RETRY_MILLISECONDS = 1000;
const API =
  document.body.dataset.api ?? (location.pathname === "/" ? "/api/chair" : `/api${location.pathname}`);

/** The query that the page was opened with. */
export const query = new URLSearchParams(location.search);

// The token leaves the address bar, where a shared screen would show it. This tab alone remembers it.
if (location.hash) {
  sessionStorage.setItem(API, location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", () => location.reload());
export const token = (sessionStorage.getItem(API) ?? "").replace(/[^!-~]/g, "");

/** The latest of each part that the server sends. */
export const state = {};
const watchers = [];

/** Calls `draw` whenever one of the named parts changes. */
export function watch(parts, draw) {
  watchers.push({ parts, draw });
}

/** Resolves to the response, or rejects with a sentence for the reader. */
export async function request(path, body, method = body ? "POST" : "GET") {
  const response = await fetch(`${API}/${path}`, {
    method,
    headers: { Authorization: `Bearer ${token}` },
    body: body && JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("Moderator is not running, or cannot be reached.")));
  if (response.ok) return response;
  throw Object.assign(new Error(await response.text()), {
    refused: [401, 404, 409].includes(response.status),
  });
}

export function openSocket(path, parameters) {
  const origin = location.origin.replace("http", "ws");
  return new WebSocket(`${origin}${API}/${path}?${new URLSearchParams({ ...parameters, token })}`);
}

export async function connect() {
  try {
    state.access = await (await request("access")).json();
  } catch (error) {
    if (!error.refused) return reconnect();
    byId("app").hidden = true;
    if (state.status) change({ status: { ...state.status, live: false } });
    return report(error.message);
  }
  const socket = openSocket("feed");
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = () => state.goodbye || reconnect();
}

function receive(update) {
  byId("app").hidden = false;
  change(update);
  report(state.goodbye && farewell());
}

/** Sets parts of the state, and redraws what watches them. */
export function change(update) {
  Object.assign(state, update);
  for (const { parts, draw } of watchers) {
    if (parts.some((part) => part in update)) draw(state);
  }
}

function farewell() {
  if (state.about) return `Moderator has closed. To edit or ask, run: moderator open ${state.about.id}`;
  return state.clock.ended ? "" : "Moderator has closed.";
}

function reconnect() {
  report("Connection lost. Reconnecting…");
  setTimeout(connect, RETRY_MILLISECONDS);
}

export function report(trouble) {
  byId("connection").textContent = trouble ?? "";
}
