# Google Meet, as a guest. docs/calls.md explains the keys.
longest_message: 500
controls:
  dialog: [button >> Got it, 'button[data-mdc-dialog-action="ok"]']
  name: ['input[type="text"][aria-label="Your name"]']
  microphone_on: ['[aria-label^="Turn off microphone"]']
  camera_on: ['[aria-label^="Turn off camera"]']
  join:
    - button:enabled >> Ask to join
    - button:enabled >> Ask to join anyway
    - button:enabled >> Join now
    - button:enabled >> Join the call now
    - button:enabled >> Join anyway
    - button:enabled >> Join here too
  cancel: ['button[aria-label="Leave call"]']
  in_call: ['button[aria-label="Chat with everyone"]', 'button[aria-label="People"]']
  open_chat: ['button[aria-label="Chat with everyone"]']
  chat_box: ['textarea[aria-label="Send a message"]:enabled']
  leave: ['button[aria-label="Leave call"]']
texts:
  lobby: [Asking to be let in, Please wait until a meeting host brings you]
  no_host: [Waiting for the host to join]
  denied: [Someone in the call denied your request to join]
  unanswered: [No one responded to your request to join the call]
  refused: [You can't join this video call]
  unreachable: [There is a problem connecting to this video call]
  bad_link:
    - Check your meeting code
    - Invalid video call name
    - Your meeting code has expired
    - The meeting code you entered doesn't work
  removed: [You've been removed from the meeting]
  ended: [Your host ended the meeting for everyone, You left the meeting]
marks:
  sign_in: [h1 >> Sign in]
participants_words:
  - div[aria-label="Participants"][role="list"]
  - '[role="region"][aria-label="Captions"]'
chat:
  list: ['aside[aria-label="Side panel"]']
  message: ['div[data-message-id]']
  sender: ['aside[aria-label="Side panel"] .poVWob']
  id: data-message-id
people:
  tile: ['div[data-participant-id]']
  speaking: [.Oaajhc, .HX2H7, .wEsLMd, .OgVli]
  name: [span.notranslate]
  counted: ['div[data-participant-id]']
