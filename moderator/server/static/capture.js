// The browser's microphone. The home page asks for it, and the meeting's dashboard sends it.

const TROUBLES = {
  NotAllowedError: "The browser was not allowed to use the microphone.",
  NotFoundError: "This device has no microphone.",
};

/** Resolves to a stream, or rejects with a sentence for the reader. */
export async function openMicrophone() {
  if (!navigator.mediaDevices)
    throw new Error("Browsers offer the microphone only over HTTPS, or on localhost.");
  // These are tuned for one near voice, and would take out the far end of the table.
  const audio = { channelCount: 1, echoCancellation: false, noiseSuppression: false };
  return navigator.mediaDevices.getUserMedia({ audio }).catch(({ name }) => {
    throw new Error(TROUBLES[name] ?? "The microphone cannot be opened; another program may be using it.");
  });
}

// Kept for this tab, so that a reload goes on listening. No link can turn it on.
export const wantMicrophone = (meeting, on) => sessionStorage.setItem("microphone", on ? meeting : "");
export const wantsMicrophone = (meeting) => sessionStorage.getItem("microphone") === meeting;
