# Zoom's web client, as a guest. docs/calls.md explains the keys.
longest_message: 1000
controls:
  dialog:
    - '#onetrust-reject-all-handler'
    - button >> I Agree
    - button >> Allow
    # Once the audio is joined, the same button mutes and unmutes.
    - .join-audio-container__btn[aria-label*="join" i]
    - .join-audio-container__btn >> Join Audio
  name: ['#input-for-name', '#inputname']
  passcode: ['input[type="password"]']
  microphone_on: ['#preview-audio-control-button >> Mute']
  camera_on: ['#preview-video-control-button >> Stop Video']
  join: ['button.preview-join-button:not(.disabled)', '#joinBtn:not(.disabled)']
  in_call: ['button[aria-label="Leave"]']
  open_chat: ['button[aria-label*="chat panel"]']
  chat_box: ['div[contenteditable="true"]']
  leave: ['button[aria-label="Leave"]']
  confirm_leave: [button.leave-meeting-options__btn--danger]
texts:
  lobby: [host will let you in soon, We've let them know you're here]
  no_host: [Waiting for the host to start, Your host is currently in another meeting]
  bad_link: [This meeting link is invalid]
  passcode: [Passcode wrong, Incorrect password]
  sign_in: [Sign in to join, The host requires authentication]
  browser_barred: [your organization has disabled access to Zoom from the browser]
  bots_blocked:
    - Automated bots aren't allowed to join this meeting
    - We detected you may be a bot
    - must use Zoom RTMS
  removed: [You have been removed]
  ended: [This meeting has been ended by host]
marks:
  # The invisible kind is a badge, which asks nothing.
  captcha: ['iframe[src*="recaptcha"]:not([src*="size=invisible"])', button >> Check Captcha]
notices: [.zm-modal-body-title, .zm-modal-body-content]
participants_words:
  - div.participants-li
  - .video-avatar__avatar-footer
  - .new-chat-message__container
  - '[id^="chat-message-"]'
chat:
  list: ['[aria-label="Chat Message List"]']
  message: ['[aria-label="Chat Message List"] [role="row"][aria-label]']
  label: '^(?<sender>.+?) to Everyone, [^,]+, (?<text>.*)$'
people:
  tile: [.speaker-active-container__video-frame, .speaker-bar-container__video-frame--active]
  speaking: [.speaker-active-container__video-frame, .speaker-bar-container__video-frame--active]
  name: [.video-avatar__avatar-footer, span]
  counted: [div.participants-li]
