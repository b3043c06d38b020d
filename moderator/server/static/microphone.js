// Sends this browser's microphone to a served meeting that takes audio.

import { openMicrophone, wantMicrophone, wantsMicrophone } from "./capture.js";
import { change, openSocket, state, watch } from "./connection.js";
import { h } from "./dom.js";
import { toast } from "./widgets.js";

const RETRY_MILLISECONDS = 1000;
// Blocks of a tenth of a second, kept while the connection is down.
const MOST_WAITING = 300;
let stopSending;

async function start() {
  stopSending = () => {};
  const context = new AudioContext();
  try {
    const stream = await openMicrophone();
    await context.audioWorklet.addModule("/static/pcm-worklet.js");
    send(stream, context);
  } catch (error) {
    context.close();
    stop();
    toast(error.message);
  }
}

function send(stream, context) {
  const worklet = new AudioWorkletNode(context, "pcm", { numberOfOutputs: 0, channelCountMode: "explicit", channelCount: 1 });
  const [track] = stream.getTracks();
  let socket;
  let waiting = [];

  function connect() {
    socket = openSocket("audio", { rate: context.sampleRate });
    socket.onclose = () => setTimeout(() => track.readyState === "live" && connect(), RETRY_MILLISECONDS);
  }

  worklet.port.onmessage = ({ data }) => {
    // The server drops it too, but what is off the record should not leave the room.
    waiting = [...waiting.slice(-MOST_WAITING), state.status.on_record ? data : data.fill(0)];
    if (socket.readyState === WebSocket.OPEN) waiting.splice(0).forEach((block) => socket.send(block));
  };
  track.onended = () => {
    stop();
    toast("The microphone has stopped. It may have been unplugged.");
  };
  stopSending = () => {
    track.stop();
    context.close();
    socket.close();
  };
  context.createMediaStreamSource(stream).connect(worklet);
  connect();
  wantMicrophone(state.about.id, true);
  change({ sending: true });
}

function stop() {
  stopSending?.();
  stopSending = null;
  wantMicrophone(state.about.id, false);
  change({ sending: false });
}

export const microphoneButton = ({ access, sending }) =>
  access.takes_audio &&
  (sending
    ? h("button.quiet", { onclick: stop, "aria-label": "Stop sending this microphone" }, "Stop", h("span.wide", {}, "this microphone"))
    : h("button", { onclick: () => stopSending || start(), "aria-label": "Use this microphone" }, "Use", h("span.wide", {}, "this"), "microphone"));

watch(["status", "sending"], ({ status, access, about, sending }) => {
  const wanted = status.live && access.takes_audio;
  if (sending && !wanted) stop();
  else if (wanted && !stopSending && wantsMicrophone(about.id)) start();
});
addEventListener("beforeunload", (event) => state.sending && event.preventDefault());
