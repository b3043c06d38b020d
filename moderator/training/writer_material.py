"""All that one training run learns from and is scored on."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from random import Random

from moderator.errors import UserError
from moderator.events import Turn
from moderator.inference.writers import Card
from moderator.notes.sentences import sentences_of
from moderator.notes.summary_prompt import WORDS_TO_A_TOKEN, utterances
from moderator.notes.words import length
from moderator.training.denoising import denoising_example
from moderator.training.exchanges import exchange
from moderator.training.passages import MATERIAL, Passage, read_passages, written_passages
from moderator.training.references import Minuted, read_file, read_split, read_stored
from moderator.training.summary_pairs import passage_summary, summary_pairs
from moderator.training.writer_pairs import Pair, line_pairs, passage_pairs

EXCHANGES_AN_EPOCH = 320
HELD_OUT_SHARE = 0.1
SHORTEST_DIALOGUE = 60
TRIES_AT_A_WINDOW = 20

_AMI_MEETING = re.compile(r"(?:ES|IS|TS)\d{4}[a-e]$")
# Every AMI team designs a remote control, which a writer would otherwise take every meeting to be about.
_AMI_PRODUCT = re.compile(r"\b(?:remote control|remote|controller)(s?)\b", re.I)
_OTHER_PRODUCTS = ("kettle", "scanner", "helmet", "kiosk", "printer", "trolley", "lamp", "tablet", "pump")


@dataclass
class Material:
    """Each epoch has all of `own` and `written`, and a sample of `corpus`."""

    card: Card
    own: list[Pair] = field(default_factory=list)
    written: list[Pair] = field(default_factory=list)
    corpus: list[Pair] = field(default_factory=list)
    held_out: list[Pair] = field(default_factory=list)
    transcripts: list[list[Turn]] = field(default_factory=list)

    def epoch(self, sample: int | None, random: Random) -> list[Pair]:
        exchanges = range(EXCHANGES_AN_EPOCH if self.card.task == "lines" else 0)
        fresh = [pair for _ in exchanges for pair in passage_pairs(exchange(random))]
        count = len(self.corpus) if sample is None else min(sample, len(self.corpus))
        return self.own + self.written + fresh + random.sample(self.corpus, count)

    def noisy(self, count: int, tokens: int, random: Random) -> list[Pair]:
        """Denoising examples, from stretches of every length up to `tokens`."""
        tries = range(count * TRIES_AT_A_WINDOW if self.transcripts else 0)
        stretches = (_stretch(random.choice(self.transcripts), tokens, random) for _ in tries)
        examples = (denoising_example(utterances(sentences_of(each)), random) for each in stretches)
        pairs = [Pair(*example) for example in islice(filter(None, examples), count)]
        if len(pairs) < count:
            raise UserError("Denoising needs transcripts with several turns; give a file or a --meeting.")
        return pairs


def gather_material(data: Sequence[Path], meetings: Sequence[str], card: Card, random: Random) -> Material:
    """A folder gives its corpora's train and val splits. Of files and meetings, a tenth is held out."""
    material, own = Material(card), [read_stored(name) for name in meetings]
    for path in data:
        if not path.is_dir():
            own += read_file(path)
        elif corpus := read_split(path, "train"):
            material.corpus += _pairs(corpus, card, random)
            material.held_out += _pairs(read_split(path, "val"), card, random)
            material.transcripts += [meeting.turns for meeting in corpus if meeting.turns]
        else:
            raise UserError(f"{path} holds no train.jsonl.gz under ami, icsi or qmsum.")
    material.transcripts += [meeting.turns for meeting in own if meeting.turns]
    material.own = _without_held_out(list(_pairs(own, card, random)), material.held_out, random)
    for passage in bundled_passages():
        material.written += passage_pairs(passage) if card.task == "lines" else passage_summary(passage, card)
    if not material.held_out:
        material.written = _without_held_out(material.written, material.held_out, random)
    return material


def bundled_passages() -> list[Passage]:
    return written_passages() + read_passages(MATERIAL / "rambling.txt")


def _pairs(meetings: Iterable[Minuted], card: Card, random: Random) -> Iterator[Pair]:
    for meeting in meetings:
        lines = card.task == "lines"
        for pair in line_pairs(meeting) if lines else summary_pairs(meeting, card, card.tokens or 0):
            if _AMI_MEETING.match(meeting.id):
                product = rf"{random.choice(_OTHER_PRODUCTS)}\1"
                source, target = (_AMI_PRODUCT.sub(product, text) for text in (pair.source, pair.target))
                pair = replace(pair, source=source, target=target)
            yield pair


def _without_held_out(pairs: list[Pair], held_out: list[Pair], random: Random) -> list[Pair]:
    distinct = list(dict.fromkeys(pairs))
    held_out += (chosen := random.sample(distinct, int(HELD_OUT_SHARE * len(distinct))))
    sources = {pair.source for pair in chosen}
    return [pair for pair in pairs if pair.source not in sources]


def _stretch(turns: list[Turn], tokens: int, random: Random) -> Iterator[Turn]:
    longest = tokens * WORDS_TO_A_TOKEN
    words = math.exp(random.uniform(math.log(min(SHORTEST_DIALOGUE, longest)), math.log(longest)))
    for turn in turns[random.randrange(max(1, len(turns) - 10)) :]:
        words -= length(f"{turn.speaker} : {turn.text}")
        if words < 0:
            return
        yield turn
