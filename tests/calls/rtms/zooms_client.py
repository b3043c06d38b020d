"""Joins the address given with Zoom's own client, and prints what that reports, one JSON list a line."""

import json
import sys
from queue import SimpleQueue

import rtms


def report(*fields):
    print(f"\nREPORT {json.dumps(fields)}\n", end="", flush=True)


def main(address, meeting, client_id, secret):
    client, wanted = rtms.Client(), rtms.AudioParams()
    wanted.content_type, wanted.codec, wanted.sample_rate, wanted.channel = 2, 1, 1, 1
    wanted.data_opt, wanted.duration, wanted.frame_size = 2, 20, 320
    client.set_audio_params(wanted)
    statuses = SimpleQueue()
    client.on_join_confirm(statuses.put)
    client.on_audio_data(lambda data, size, stamp, who: report("audio", who.userName, bytes(data).hex()))
    client.on_participant_event(lambda kind, stamp, people: report(kind, people[0]["user_name"]))
    client.on_active_speaker_event(lambda stamp, user, name: report("speaker", name))
    stream = {"meeting_uuid": meeting, "rtms_stream_id": "stream1", "server_urls": address}
    client.join(stream | {"client": client_id, "secret": secret})
    report("joined", statuses.get())
    # It sends no subscription that was made before joining, and hangs on one made in a callback.
    client.subscribe_event([rtms.EVENT_ACTIVE_SPEAKER_CHANGE, rtms.EVENT_PARTICIPANT_JOIN])
    sys.stdin.read()


if __name__ == "__main__":
    main(*sys.argv[1:])
