// The link to the server: the token, requests, and the feed that keeps `state` up to date.

import { byId } from "./dom.js";

const RETRY_MILLISECONDS = 1000;
const API = location.pathname === "/room" ? "/api/room" : "/api/chair";

// The token leaves the address bar, where a shared screen would show it. This tab alone remembers it.
if (location.hash) {
  sessionStorage.setItem(API, location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", () => location.reload());
const token = encodeURIComponent(sessionStorage.getItem(API) ?? "");

/** The latest of each part that the server sends. */
export const state = {};
const watchers = [];

/** Calls `draw` whenever one of the named parts changes. */
export function watch(parts, draw) {
  watchers.push({ parts, draw });
}

/** Resolves to the response, or rejects with a sentence for the reader. */
export async function request(path, body) {
  const response = await fetch(`${API}/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}` },
    body: body && JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("Moderator is not running, or cannot be reached.")));
  if (response.ok) return response;
  throw Object.assign(new Error(await response.text()), { refused: response.status === 401 });
}

export async function connect() {
  try {
    state.access = await (await request("access")).json();
  } catch (error) {
    return error.refused ? report(error.message) : reconnect();
  }
  const socket = new WebSocket(`ws://${location.host}${API}/feed?token=${token}`);
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = () => state.goodbye || reconnect();
}

function receive(update) {
  Object.assign(state, update);
  byId("app").hidden = false;
  report(state.goodbye && farewell());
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

function report(trouble) {
  byId("connection").textContent = trouble ?? "";
}
