# Microsoft Teams, as an anonymous guest. docs/calls.md explains the keys.
longest_message: 4000
main_track: mainAudio
controls:
  dialog:
    - button >> Continue without audio or video
  use_browser:
    - button >> Join meeting from this browser
    - button >> Continue on this browser
    - button >> Join on this browser
  name:
    - '[data-tid="prejoin-display-name-input"]'
  microphone_on:
    - '[data-tid="toggle-mute"]:is([aria-checked="true"], :checked)'
  camera_on:
    - '[data-tid="toggle-video"]:is([aria-checked="true"], :checked)'
  join:
    - '[data-tid="prejoin-join-button"]:enabled'
    - button:enabled >> Join now
  cancel:
    - '[data-tid="prejoin-cancel-button"]'
  in_call:
    - '#callingButtons-showMoreBtn'
    - '#hangup-button'
    - button[data-tid="hangup-main-btn"]
  view_menu:
    - '#view-mode-button'
    - '#custom-view-button'
  stop_incoming_video:
    - '#incoming-video-button'
    - '#toggle-incoming-video-button'
  open_chat:
    - button#chat-button
  chat_box:
    - '[aria-label="Type a message"]'
    - '[placeholder="Type a message"]'
    - div[contenteditable="true"]
  leave:
    - '#hangup-button'
    - '[data-inp="hangup-button"]'
    - button[data-tid="hangup-main-btn"]
texts:
  lobby: [will let you in]
  no_host: [External participants are not permitted to join before the event begins]
  denied: [you were denied access to the meeting, Your request to join was declined]
  captcha: [Verify you're a real person]
  sign_in:
    - We need to verify your info before you can join
    - sign in or use Teams on the web
    - You need to be signed in to Teams
    - Sign in to Teams to join
    - you need to be signed in to an account
    - sign in again or select another account
  bad_link: [Looks like the meeting URL is incorrect]
  unreachable: [we couldn't connect you, An encryption error occurred]
  removed: [Removed from this meeting, Removed from the meeting]
  ended: [Meeting ended, Call ended, The meeting has ended]
marks:
  sign_in: ['input[name="loginfmt"]']
notices:
  - '#calling-retry-screen-title'
  - '[data-tid="calling-e2ee-end-screen"]'
participants_words:
  - '[data-cid="roster-participant"]'
  - '[data-tid*="closed-caption"]'
  - '[role="alert"]'
chat:
  list: ['[data-tid="message-pane-list-runway"]', '[data-tid="chat-pane-list"]']
  message: ['[data-tid="chat-pane-item"]']
  text: ['[data-tid="chat-pane-message"]']
  sender: ['[data-tid="message-author-name"]']
  id: data-mid
people:
  roster:
    - callingDebug.observableCall.participants
    - msteamscalling.deref().callingService.getActiveCall().participants
  tile: ['[data-stream-type][data-tid]']
  speaking: ['[data-tid="voice-level-stream-outline"].vdi-frame-occlusion']
  name: ['[data-tid="participant-info-nametag"]']
  name_attribute: data-tid
  counted: ['[data-stream-type][data-tid]']
