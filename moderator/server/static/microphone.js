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
  const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
  const worklet = new AudioWorkletNode(context, "pcm", mono);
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

export function microphoneButton({ access, sending }) {
  const [label, short] = sending ? ["Stop this microphone", "Stop"] : ["Use this microphone", "Listen"];
  const onclick = () => (sending ? stop() : stopSending || start());
  const words = [h("span.wide", {}, label), h("span.narrow", {}, short)];
  return access.takes_audio && h("button", { onclick, "aria-label": label }, words);
}

watch(["status", "sending"], ({ status, access, about, sending }) => {
  const wanted = status.live && access.takes_audio;
  if (sending && !wanted) stop();
  else if (wanted && !stopSending && wantsMicrophone(about.id)) start();
});
addEventListener("beforeunload", (event) => state.sending && event.preventDefault());
