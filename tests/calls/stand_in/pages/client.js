// The behaviour that the stand-in pages share. Each page's templates hold its platform's markup, and their
// `data-is` attributes say what an element does here. The bot's profiles know nothing of those.

const platform = document.documentElement.dataset.platform;
const socket = new WebSocket(`wss://${location.host}/socket`);
const send = (message) => socket.send(JSON.stringify(message));
const part = (role, root = document) => root.querySelector(`[data-is="${role}"]`);
const copy = (id) => document.getElementById(id).content.cloneNode(true);
const devices = { microphone: true, camera: true };
let chat = [];
let people = [];
let connection;

addEventListener("securitypolicyviolation", (breach) => send({ event: `breach of ${breach.violatedDirective}` }));

function show(screen, text) {
  document.querySelector("main").replaceChildren(copy(screen));
  if (text) part("text").textContent = text;
  send({ event: "shown" });
}

function ask() {
  const passcode = part("passcode")?.value;
  send({ join: { name: part("name").value, passcode, ...devices, automated: navigator.webdriver } });
}

const actions = {
  form: () => show("form"),
  dismiss: (button) => button.closest("dialog").remove(),
  device(button) {
    const { device, on, off } = button.dataset;
    devices[device] = !devices[device];
    if (on) button.ariaLabel = devices[device] ? on : off;
    else button.ariaChecked = String(devices[device]);
  },
  join: (button) => button.classList.contains("disabled") || ask(),
  // Teams can put a dialog after Join, too.
  "join-later": () => document.querySelector("main").append(copy("last-question")),
  "open-chat"() {
    if (part("pane")) return part("pane").remove();
    document.querySelector("main").append(copy("chat"));
    drawChat();
  },
  reveal: (button) => button.after(copy(button.dataset.template)),
  report(button) {
    send({ event: button.dataset.event });
    button.remove();
  },
};

addEventListener("click", ({ target }) => actions[target.dataset.is]?.(target));
addEventListener("keyup", () => part("join")?.classList.toggle("disabled", !part("name").value));
addEventListener("keydown", (event) => {
  const box = event.target;
  if (box.dataset.is !== "box" || event.key !== "Enter") return;
  event.preventDefault();
  send({ say: box.value ?? box.textContent });
  if (box.isContentEditable) box.replaceChildren();
  else box.value = "";
});

function drawChat() {
  const rows = chat.map(({ id, sender, text, time }, index) => {
    const row = copy("message");
    if (platform === "zoom") row.firstElementChild.ariaLabel = `${sender} to Everyone, 10:02 AM, ${text}`;
    else part("body", row).setAttribute(platform === "teams" ? "data-mid" : "data-message-id", id);
    part("body", row).textContent = text;
    part("sender", row).textContent = sender;
    if (chat[index - 1]?.sender === sender) part("sender", row).remove();
    row.querySelector("time")?.setAttribute("datetime", time);
    return row;
  });
  part("list")?.replaceChildren(...rows);
}

function drawPeople(speaking = []) {
  const shown = platform === "zoom" ? people.filter(({ name }) => name === speaking[0]) : people;
  const tiles = shown.map(({ name }) => {
    const tile = copy("tile");
    part("label", tile).textContent = name;
    // On Teams the outline never lights up, as in one of its variants.
    if (platform === "meet") part("sign", tile).classList.toggle("Oaajhc", speaking.includes(name));
    return tile;
  });
  part("tiles")?.replaceChildren(...tiles);
  if (platform === "teams") {
    const participants = people.map(({ name, source }) => ({
      displayName: name,
      hasAudioSource: (id) => id === source,
    }));
    window.callingDebug = { observableCall: { participants } };
  }
}

async function connect(sdp) {
  connection = new RTCPeerConnection({ iceServers: [] });
  connection.onconnectionstatechange = () => send({ event: connection.connectionState });
  connection.ontrack = ({ track }) => {
    const stream = new MediaStream([track]);
    Object.assign(new Audio(), { srcObject: stream, muted: platform === "zoom" }).play();
    if (platform === "zoom") {
      // So the same speech is both on a WebRTC track and, later, in Web Audio.
      const context = new AudioContext({ latencyHint: "playback" });
      const delay = new DelayNode(context, { delayTime: 0.3 });
      context.createMediaStreamSource(stream).connect(delay).connect(context.destination);
    }
  };
  await connection.setRemoteDescription({ type: "offer", sdp });
  await connection.setLocalDescription();
  send({ answer: connection.localDescription.sdp });
}

socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.screen) show(message.screen, message.text);
  if (message.chat) drawChat((chat = message.chat));
  if (message.people) people = message.people;
  if (message.people || message.speaking) drawPeople(message.speaking);
  if (message.offer) connect(message.offer);
  if (message.drop) connection.close();
};
