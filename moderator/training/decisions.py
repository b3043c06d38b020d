"""Training the classifier of decisions and actions: first each sentence's move, then its outcome."""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from sklearn.neural_network import MLPClassifier
from transformers import AutoModel, AutoTokenizer, logging

from moderator.inference.text_encoders import ENTAILMENT, TAGGER_LAYERS
from moderator.notes.moves import Move
from moderator.notes.tagger import OUTCOMES, Tagger, in_context
from moderator.notes.words import length
from moderator.training.corpus_meetings import corpus_passage, linked_meetings, training_records
from moderator.training.digest import train_digest
from moderator.training.exchanges import exchange, ratification
from moderator.training.fluency import corpus_sentences, train_fluency
from moderator.training.handouts import train_handouts
from moderator.training.lora import batches_of, fit, save_adapter, training_device
from moderator.training.passages import Label, Passage, written_passages

BATCH = 24
HEAD_BATCHES = 80
RATE = 8e-4
EXCERPT = 30
# Most of these are neither tasks nor decisions, so they are what is worth learning from.
_SOUNDS_BINDING = re.compile(
    r"'ll |\b(?:will|gonna|going to|let's|should|can you|could you|need to|have to)\b", re.I
)

Example = tuple[str, Label]


def train_decisions(data: Path, out: Path, sentences: int, seed: int) -> None:
    out.mkdir(parents=True, exist_ok=True)
    records = linked_meetings(data)
    meetings = [corpus_passage(record) for record in records]
    # Only AMI links actions.
    train_handouts(
        [each for each, record in zip(meetings, records, strict=True) if record["corpus"] == "ami"], out
    )
    train_fluency(*corpus_sentences(data), out, seed)
    train_digest(training_records(data, "qmsum")[::3], out)
    train_moves(move_examples(meetings, sentences, Random(seed)), out, seed)
    train_outcomes(Tagger(out), meetings, sentences // 2, out, seed)


def move_examples(meetings: Sequence[Passage], count: int, random: Random) -> list[Example]:
    written = _examples(written_passages())
    known = {text for text, _ in written}
    framed: list[Example] = []
    while len(framed) < 0.27 * count:
        fresh = (example for example in _examples([exchange(random)]) if example[0] not in known)
        framed += [example for example in fresh if length(example[0]) > 4 or random.random() < 0.4]
    spoken = _examples(meetings)
    weights = [
        20 if label.section else 2.5 if _SOUNDS_BINDING.search(text) else 1 if length(text) > 5 else 0.2
        for text, label in spoken
    ]
    return [
        *written * max(1, round(0.35 * count / len(written))),
        *framed,
        *random.choices(spoken, weights, k=int(0.38 * count)),
    ]


def train_moves(examples: Sequence[Example], out: Path, seed: int) -> None:
    torch.manual_seed(seed)
    # It would list the upper layers, which are left out on purpose.
    logging.set_verbosity_error()
    random, device = Random(seed), training_device()
    tokenizer = AutoTokenizer.from_pretrained(ENTAILMENT.repo)
    base = AutoModel.from_pretrained(ENTAILMENT.repo, num_hidden_layers=TAGGER_LAYERS)
    adapted = r"encoder\.layer\.[1-9]\..*\.(query|key|value|dense)"
    encoder = get_peft_model(base, LoraConfig(r=16, lora_alpha=32, target_modules=adapted)).to(device).eval()

    def vectors(batch: Sequence[Example]) -> torch.Tensor:
        # Recognisers and captions often leave out punctuation and capitals.
        texts = [re.sub(r"[,.?]", "", text.lower()) if random.random() < 0.08 else text for text, _ in batch]
        inputs = tokenizer(texts, padding=True, truncation=True, max_length=64, return_tensors="pt")
        mask = inputs.to(device)["attention_mask"][..., None]
        pooled: torch.Tensor = (encoder(**inputs).last_hidden_state * mask).sum(dim=1) / mask.sum(dim=1)
        return pooled

    # Lengths are blurred further than usual, or a batch would hold copies of one sentence.
    batches = batches_of(examples, BATCH, lambda example: len(example[0]) + random.randrange(20), random)
    # The head is fitted first: a random one would pull the encoder away from what it knows.
    first = batches[-HEAD_BATCHES:]
    with torch.no_grad():
        sample = torch.cat([vectors(batch) for batch in first])
    mean, spread = sample.mean(dim=0), 4 * sample.std(dim=0)
    head = torch.nn.Linear(len(mean), len(Move) + 1, device=device)
    optimizer = torch.optim.AdamW(head.parameters(), lr=0.01, weight_decay=1.0)
    for _ in range(100):
        torch.autograd.backward(
            _loss(head((sample - mean) / spread), [each for batch in first for each in batch])
        )
        optimizer.step()
        optimizer.zero_grad()

    model = torch.nn.ModuleList([encoder, head])
    fit(
        model,
        batches,
        lambda batch: _loss(head((vectors(batch) - mean) / spread), batch),
        RATE,
        out / "checkpoint.pt",
    )
    save_adapter(encoder, out)
    weight = head.weight / spread
    np.savez(
        out / "moves.npz", weight=weight.numpy(force=True), bias=(head.bias - weight @ mean).numpy(force=True)
    )


def _loss(scores: torch.Tensor, batch: Sequence[Example]) -> torch.Tensor:
    """Any of a sentence's possible moves counts as right. The last score is its salience."""
    allowed = scores.new_tensor([[move in label.moves for move in Move] for _, label in batch]).bool()
    moves = scores[:, :-1].log_softmax(dim=1)
    wrong_move = -moves.masked_fill(~allowed, -1e4).logsumexp(dim=1).mean() - 0.02 * moves.mean()
    salience = scores.new_tensor([label.salience for _, label in batch])
    return wrong_move + torch.nn.functional.binary_cross_entropy_with_logits(scores[:, -1], salience)


def train_outcomes(tagger: Tagger, meetings: Sequence[Passage], sentences: int, out: Path, seed: int) -> None:
    random, noise = Random(seed), np.random.default_rng(seed)
    # The tagger has seen the written material, so its scores there are blurred to what new talk gets.
    blurred = written_passages() * 8 + [exchange(random) for _ in range(sentences // 6)]
    blurred += [ratification(random) for _ in range(sentences // 25)]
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
