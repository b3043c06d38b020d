// Runs before the page's own scripts, and taps the sound that they play. It loads no script, worker or
// markup, so a content security policy has nothing to refuse.

(() => {
  const MOST_FRAMES_WAITING = 6000;
  // Nobody converses with the bot, so it can afford a deep buffer against late packets.
  const JITTER_BUFFER_MILLISECONDS = 400;
  const SOURCE_LIVE_MILLISECONDS = 400;
  const connections = new Set();
  const taps = new Set();
  let collecting = false;
  let serial = 0;

  async function tap(track, route, receiver) {
    if (track.kind !== "audio" || [...taps].some((other) => other.track === track)) return;
    const entry = { track, route, receiver, key: `${performance.timeOrigin}/${serial++}`, frames: [] };
    taps.add(entry);
    // Chromium decodes a remote track only while something plays it.
    entry.player = Object.assign(new Audio(), { srcObject: new MediaStream([track]), muted: true });
    entry.player.play().catch(() => {});
    const frames = new MediaStreamTrackProcessor({ track, maxBufferSize: MOST_FRAMES_WAITING });
    for await (const frame of frames.readable) {
      if (collecting && entry.frames.length < MOST_FRAMES_WAITING) {
        if (frame.sampleRate !== entry.rate) Object.assign(entry, { rate: frame.sampleRate, frames: [] });
        entry.frames.push(mono(frame));
      }
      frame.close();
    }
    taps.delete(entry);
  }

  function mono(frame) {
    const sum = new Float32Array(frame.numberOfFrames);
    const plane = new Float32Array(frame.numberOfFrames);
    const channels = frame.numberOfChannels;
    for (let planeIndex = 0; planeIndex < channels; planeIndex++) {
      frame.copyTo(plane, { planeIndex, format: "f32-planar" });
      for (let index = 0; index < sum.length; index++) sum[index] += plane[index] / channels;
    }
    const pcm = new Int16Array(sum.length);
    for (let index = 0; index < sum.length; index++) pcm[index] = 32767 * Math.max(-1, Math.min(1, sum[index]));
    return new Uint8Array(pcm.buffer);
  }

  window.RTCPeerConnection = new Proxy(RTCPeerConnection, {
    construct(...parts) {
      const connection = Reflect.construct(...parts);
      connections.add(connection);
      connection.addEventListener("track", ({ track, receiver }) => {
        if (track.kind === "audio") receiver.jitterBufferTarget = JITTER_BUFFER_MILLISECONDS;
        tap(track, "webrtc", receiver);
      });
      return connection;
    },
  });

  const outlets = new WeakMap();
  const { connect, disconnect } = AudioNode.prototype;
  const isSpeakers = (node) => node instanceof AudioDestinationNode && node.context instanceof AudioContext;
  AudioNode.prototype.connect = function (target, ...rest) {
    if (isSpeakers(target)) {
      if (!outlets.has(target)) {
        outlets.set(target, target.context.createMediaStreamDestination());
        tap(outlets.get(target).stream.getAudioTracks()[0], "webaudio");
      }
      connect.call(this, outlets.get(target), ...rest);
    }
    return connect.call(this, target, ...rest);
  };
  AudioNode.prototype.disconnect = function (...parts) {
    if (outlets.has(parts[0])) disconnect.call(this, outlets.get(parts[0]), ...parts.slice(1));
    return disconnect.apply(this, parts);
  };

  window.moderatorSound = {
    connected: () => [...connections].some((each) => each.connectionState === "connected"),

    /** The ids of the RTP sources in the sound just played. Entries linger, so their age decides. */
    liveSources: () =>
      [...taps]
        .flatMap(({ receiver }) => receiver?.getContributingSources() ?? [])
        .filter(({ timestamp }) =>
          // The standard's clock is the page's, which drifts from the wall clock that some builds use.
          [performance.timeOrigin + performance.now(), Date.now()].some(
            (now) => Math.abs(now - timestamp) < SOURCE_LIVE_MILLISECONDS,
          ),
        )
        .map(({ source }) => source),

    /** What each track has played since the last call. Nothing is kept before the first. */
    take() {
      collecting = true;
      return [...taps]
        .filter(({ frames }) => frames.length)
        .map(({ key, track, route, rate, frames }) => {
          const bytes = frames.splice(0).map((frame) => String.fromCharCode.apply(null, frame));
          return { key, id: track.id, route, rate, pcm: btoa(bytes.join("")) };
        });
    },
  };
})();
