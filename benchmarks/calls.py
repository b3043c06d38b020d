"""What a call costs in words and names, against a replay of the same sound: python -m benchmarks.calls DATA.

The calls are the tests' stand-ins, in real time.
"""

import argparse
import asyncio
import os
import tempfile
from pathlib import Path

from benchmarks.recordings import conversations, load, mixed_meeting
from benchmarks.running import replay
from benchmarks.scores import word_error_rate
from tests.calls.stand_in.media import Speech
from tests.calls.stand_in.network import Network
from tests.calls.stand_in.room import LINKS, open_room
from tests.calls.talk import send_bot


async def in_a_call(network, platform, clip):
    people = sorted({name for *_, name in clip.speakers})
    speech = Speech(load(clip.path), clip.speakers)
    async with (
        open_room(network, platform, people, sound=True, on_request=("call",)) as room,
        send_bot(network, room.link, "--language", "en") as bot,
    ):
        await bot.prints("call", state="admitted")
        await room.connect()
        await bot.prints("record", on=True)
        began = bot.printed("record", on=True)[0]["at"]
        await room.play(speech)
        await asyncio.sleep(2)
        await room.say(people[0], "!leave")
        await bot.finish()
    turns = bot.printed("turn")
    # The meeting's clock began before the sound did, by about the time that its notice took.
    return turns, max(began, turns[0]["start"] - min(start for start, *_ in clip.speakers))


def rightly_named(turns, offset, truth):
    """The percentage of transcribed time whose name is that of whoever spoke most in its turn."""
    right = 0.0
    for turn in turns:
        shares = {}
        for start, end, name in truth:
            shared = min(end, turn["end"] - offset) - max(start, turn["start"] - offset)
            shares[name] = shares.get(name, 0.0) + max(0.0, shared)
        right += (turn["end"] - turn["start"]) * (turn["speaker"] == max(shares, key=shares.get))
    return 100 * right / sum(turn["end"] - turn["start"] for turn in turns)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MODERATOR_HOME"] = f"{folder}/home"
        readers = mixed_meeting(data, Path(folder), 20, whole_sentences=True, seconds=60)
        # AMI's people overlap in one recording, which only the stand-in for Teams can carry.
        sets = {"AMI": (next(conversations(data, "ami-excerpts")), ["teams"]), "readers": (readers, LINKS)}
        network = Network(Path(folder))
        try:
            for name, (clip, platforms) in sets.items():
                replayed = replay(clip.path, "--no-notes", "--language", "en").text
                print(f"{name}, {len(clip.text.split())} words", end=", ")
                print(f"replayed: WER {word_error_rate([clip.text], [replayed]):.1f} %", flush=True)
                for platform in platforms:
                    turns, offset = asyncio.run(in_a_call(network, platform, clip))
                    errors = word_error_rate([clip.text], [" ".join(turn["text"] for turn in turns)])
                    named = rightly_named(turns, offset, clip.speakers)
                    print(f"{name}, {platform}: WER {errors:.1f} %, rightly named {named:.0f} %", flush=True)
        finally:
            network.close()


if __name__ == "__main__":
    main()
