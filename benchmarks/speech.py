"""Words, speakers and silence: python -m benchmarks.speech DATA [--speaker-model PATH]."""

import argparse
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.recordings import conversations, mixed_meeting
from benchmarks.running import replay, stock
from benchmarks.scores import speaker_errors, word_error_rate

MEASURES = ("words", "speakers", "silence")


def words(sets, hear):
    for name, clips in sets.items():
        references, paths = [clip.text for clip in clips], [clip.path for clip in clips]
        ours = word_error_rate(references, [hear(path).text for path in paths])
        theirs = word_error_rate(references, stock(*paths).output.splitlines())
        print(f"WER, {name}: {ours:.1f} %; stock faster-whisper {theirs:.1f} %", flush=True)


def speakers(sets, hear):
    for name, clips in sets.items():
        truth = [clip.speakers for clip in clips]
        found = [
            [(turn["start"], turn["end"], turn["speaker"]) for turn in hear(c.path).turns] for c in clips
        ]
        one_label = [[(start, end, "all") for start, end, _ in turns] for turns in found]
        ours, baseline = speaker_errors(truth, found), speaker_errors(truth, one_label)
        counts = [sum(len({who for *_, who in turns}) for turns in side) for side in (found, truth)]
        print(
            f"Speakers, {name}: DER {ours['DER']:.1f} %, wrong speaker {ours['confusion']:.1f} %,"
            f" {counts[0]} found of {counts[1]}; one label for everyone:"
            f" DER {baseline['DER']:.1f} %, wrong speaker {baseline['confusion']:.1f} %",
            flush=True,
        )


def silence(data, hear):
    paths = [path for path in sorted(data.glob("audio/non-speech/*.opus")) if "cafe" not in path.name]
    ours = sum(len(hear(path).text.split()) for path in paths)
    print(f"Words from music and noise: {ours}; stock faster-whisper {len(stock(*paths).output.split())}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--speaker-model", type=Path)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=MEASURES)
    parser.add_argument("--seed", type=int, default=21)
    given = parser.parse_args()
    options = ["--speaker-model", given.speaker_model] if given.speaker_model else []
    hear = cache(lambda path: replay(path, "--no-notes", *options))
    with tempfile.TemporaryDirectory() as folder:
        sets = {
            "AMI": list(conversations(given.data)),
            "phone call": list(conversations(given.data, "phone-call")),
            "mixed sentences": [mixed_meeting(given.data, Path(folder), given.seed, whole_sentences=True)],
        }
        if "words" in given.only:
            words(sets, hear)
        if "speakers" in given.only:
            stretches = mixed_meeting(given.data, Path(folder), given.seed + 1, whole_sentences=False)
            speakers(sets | {"mixed stretches": [stretches]}, hear)
    if "silence" in given.only:
        silence(given.data, hear)


if __name__ == "__main__":
    main()
