"""Recordings with their reference words and speakers."""

import random
import wave
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from moderator.audio import RATE, silence, to_pcm
from moderator.sources.recording import Recording


@dataclass
class Clip:
    path: Path
    text: str
    speakers: list[tuple[float, float, str]]


def load(path):
    return np.concatenate(list(Recording(path)))


def save(path, sound):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(to_pcm(sound))
    return path


def conversations(data, pattern="ami-*"):
    for path in sorted(data.glob(f"audio/{pattern}/*.flac")):
        said = [line.split(maxsplit=5) for line in path.with_suffix(".stm").read_text().splitlines()]
        spoke = [line.split() for line in path.with_suffix(".rttm").read_text().splitlines()]
        yield Clip(
            path,
            " ".join(row[5] for row in sorted(said, key=lambda row: float(row[3])) if len(row) == 6),
            [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in spoke],
        )


def trimmed(sound):
    power = np.square(sound[: len(sound) // 320 * 320]).reshape(-1, 320).mean(axis=1)
    loud = np.flatnonzero(power > power.max() / 1000)
    return sound[max(0, loud[0] - 3) * 320 : (loud[-1] + 4) * 320]


def mixed_meeting(data, folder, seed, whole_sentences, seconds=600, corpus="librispeech-test-other"):
    """Four or five readers taking turns. Turns are whole sentences, or stretches cut to 1 to 15 s."""
    chance = random.Random(seed)
    readers = chance.sample(sorted((data / "audio" / corpus).iterdir()), 4 + seed % 2)
    sentences = {
        reader.name: [
            (trimmed(load(file)), file.with_suffix(".txt").read_text())
            for file in sorted(reader.iterdir())
            if file.suffix != ".txt"
        ]
        for reader in readers
    }
    unread = {name: [] for name in sentences}
    pieces, words, speakers, now, name = [], [], [], 0.0, None
    while now < seconds:
        name = chance.choice([other for other in sentences if other != name])
        if whole_sentences:
            fitting = [sentence for sentence in sentences[name] if len(sentence[0]) <= 15 * RATE]
            unread[name] = unread[name] or chance.sample(fitting, len(fitting))
            sound, text = unread[name].pop()
            words.append(text.strip())
        else:
            everything = np.concatenate([sound for sound, _ in sentences[name]])
            length = int(chance.uniform(1, 15) * RATE)
            sound = everything[(start := chance.randrange(len(everything) - length)) : start + length]
        pieces += [sound, silence(int(chance.uniform(0.1, 0.6) * RATE))]
        speakers.append((now, now + len(sound) / RATE, name))
        now += (len(sound) + len(pieces[-1])) / RATE
    path = folder / f"mixed-{seed}-{'sentences' if whole_sentences else 'stretches'}.wav"
    save(path, np.concatenate(pieces))
    return Clip(path, " ".join(words), speakers)
