"""Training the classifier of decisions and actions: first each sentence's move, then its outcome."""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from sklearn.neural_network import MLPClassifier
from transformers import AutoModel, AutoTokenizer

from moderator.notes.moves import Move
from moderator.notes.tagger import OUTCOMES, Tagger, in_context
from moderator.notes.words import length
from moderator.training.corpus_meetings import corpus_passage, linked_meetings
from moderator.training.exchanges import exchange
from moderator.training.lora import batches_of, fit, save_adapter, training_device
from moderator.training.passages import Label, Passage, written_passages

BASE = "sentence-transformers/all-MiniLM-L6-v2"
BATCH = 32
RATE = 2e-3
EXCERPT = 30
# Most of these are neither tasks nor decisions, so they are what is worth learning from.
_SOUNDS_BINDING = re.compile(
    r"'ll |\b(?:will|gonna|going to|let's|should|can you|could you|need to|have to)\b", re.I
)

Example = tuple[str, Label]


def train_decisions(data: Path, out: Path, sentences: int, seed: int) -> None:
    out.mkdir(parents=True, exist_ok=True)
    meetings = [corpus_passage(record) for record in linked_meetings(data)]
    train_moves(move_examples(meetings, sentences, Random(seed)), out, seed)
    train_outcomes(Tagger(out), meetings, sentences // 2, out, seed)


def move_examples(meetings: Sequence[Passage], count: int, random: Random) -> list[Example]:
    written = _examples(written_passages())
    known = {text for text, _ in written}
    framed: list[Example] = []
    while len(framed) < 0.33 * count:
        fresh = (example for example in _examples([exchange(random)]) if example[0] not in known)
        framed += [example for example in fresh if length(example[0]) > 4 or random.random() < 0.4]
    spoken = _examples(meetings)
    weights = [
        12 if label.section else 2.5 if _SOUNDS_BINDING.search(text) else 1 if length(text) > 5 else 0.2
        for text, label in spoken
    ]
    return [
        *written * max(1, round(0.27 * count / len(written))),
        *framed,
        *random.choices(spoken, weights, k=int(0.4 * count)),
    ]


def train_moves(examples: Sequence[Example], out: Path, seed: int) -> None:
    torch.manual_seed(seed)
    random, device = Random(seed), training_device()
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    config = LoraConfig(r=24, lora_alpha=48, target_modules=r"encoder\..*\.(query|key|value|dense)")
    encoder = get_peft_model(AutoModel.from_pretrained(BASE), config)
    head = torch.nn.Linear(encoder.config.hidden_size, len(Move) + 1)
    model = torch.nn.ModuleList([encoder, head]).to(device)

    def loss_of(batch: list[Example]) -> torch.Tensor:
        # Recognisers and captions often leave the punctuation out.
        texts = [re.sub(r"[,.?]", "", text) if random.random() < 0.1 else text for text, _ in batch]
        inputs = tokenizer(texts, padding=True, truncation=True, max_length=80, return_tensors="pt").to(
            device
        )
        mask = inputs["attention_mask"][..., None]
        scores = head((encoder(**inputs).last_hidden_state * mask).sum(dim=1) / mask.sum(dim=1))
        allowed = torch.tensor([[move in label.moves for move in Move] for _, label in batch], device=device)
        moves = scores[:, :-1].log_softmax(dim=1)
        wrong_move = -moves.masked_fill(~allowed, -1e4).logsumexp(dim=1).mean() - 0.02 * moves.mean()
        salience = torch.tensor([label.salience for _, label in batch], device=device)
        loss: torch.Tensor = wrong_move + torch.nn.functional.binary_cross_entropy_with_logits(
            scores[:, -1], salience
        )
        return loss

    # Lengths are blurred further than usual, or a batch would hold copies of one sentence.
    batches = batches_of(examples, BATCH, lambda example: len(example[0]) + random.randrange(20), random)
    fit(model, batches, loss_of, RATE, out / "checkpoint.pt")
    save_adapter(encoder, out)
    np.savez(out / "moves.npz", weight=head.weight.numpy(force=True), bias=head.bias.numpy(force=True))


def train_outcomes(tagger: Tagger, meetings: Sequence[Passage], sentences: int, out: Path, seed: int) -> None:
    random, noise = Random(seed), np.random.default_rng(seed)
    # The tagger has seen the written material, so its scores there are blurred to what new talk gets.
    blurred = written_passages() * 8 + [exchange(random) for _ in range(sentences // 6)]
    features, outcomes = [], []
    for passages, blur in ((blurred, 1.3), (_excerpts(meetings, sentences // EXCERPT, random), 0.0)):
        for passage in passages:
            scores = np.stack([tagger.scores(sentence.text) for sentence in passage.sentences])
            scores[:, :-1] = (scores[:, :-1] + noise.normal(0, blur, scores[:, :-1].shape)) / (1 + blur / 4)
            for row, label in zip(in_context(passage.sentences, scores), passage.labels, strict=True):
                # A corpus sentence that may be a decision or a task says nothing either way.
                if len(label.moves) == 1 or label.section or Move.COMMIT not in label.moves:
                    features.append(row)
                    outcomes.append(OUTCOMES.index(label.section) if label.section in OUTCOMES else 0)
    network = MLPClassifier((48,), alpha=0.02, early_stopping=True, n_iter_no_change=5, random_state=seed)
    network.fit(np.array(features), outcomes)
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    np.savez(
        out / "outcomes.npz", hidden=hidden, hidden_bias=hidden_bias, output=output, output_bias=output_bias
    )


def _examples(passages: Sequence[Passage]) -> list[Example]:
    return [
        (sentence.text, label)
        for passage in passages
        for sentence, label in zip(passage.sentences, passage.labels, strict=True)
    ]


def _excerpts(meetings: Sequence[Passage], count: int, random: Random) -> list[Passage]:
    """Every excerpt that holds an action, and others at random."""
    excerpts = [
        Passage(meeting.sentences[start : start + EXCERPT], meeting.labels[start : start + EXCERPT])
        for meeting in meetings
        for start in range(0, len(meeting.sentences), EXCERPT)
    ]
    random.shuffle(excerpts)
    return sorted(excerpts, key=lambda excerpt: not any(label.section for label in excerpt.labels))[:count]
