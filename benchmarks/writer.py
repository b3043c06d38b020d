"""A writer's exports against PyTorch, and the shipped writer on DialogSum, SAMSum and MediaSum."""

import time
from pathlib import Path

import numpy as np

from benchmarks.minuting import arguments, percent, spread
from benchmarks.writing import material_for, remembered
from moderator.inference.export_writer import export_writer
from moderator.inference.seq2seq import Seq2Seq, seq2seq
from moderator.inference.writers import GRAPHS, SHIPPED, card_of, line_writer
from moderator.notes.evidence import gather, quote
from moderator.notes.prompt import Prompt
from moderator.notes.selection import noteworthy
from moderator.training.references import read_file
from moderator.training.writer import LINE_TOKENS, Recipe
from moderator.training.writer_network import Network
from moderator.training.writer_scores import interval, rouge

CORPORA = {"DialogSum": "dialogsum/dev", "SAMSum": "samsum/val", "MediaSum": "mediasum/sample"}
LINES_TO_A_DIALOGUE = 2


def exports(options):
    """Inputs are spread over all the held-out lengths, and none is the length that was traced."""
    card = card_of(options.writer)
    recipe = Recipe(str(options.writer), task=card.task, buffer=card.buffer)
    pairs = sorted(material_for(recipe, options).held_out, key=lambda pair: -len(pair.source))
    pairs = spread(pairs, options.count)

    def in_pytorch():
        network = Network(recipe.base, recipe.card().tokens, full=True)
        print("Input tokens:", *(network.encoded([pair.source])["input_ids"].shape[1] for pair in pairs))
        return [network.write([pair], LINE_TOKENS)[0] for pair in pairs]

    def exported(precision):
        if not ((folder := options.work / f"{options.writer.name}-{precision}") / GRAPHS).exists():
            export_writer(recipe.base, folder, precision)
        writer, began = Seq2Seq(folder), time.process_time()
        written = [writer.write(pair.source, pair.opening, LINE_TOKENS) for pair in pairs]
        print(f"{precision}: {(time.process_time() - began) / len(pairs):.2f} CPU s an output")
        return written

    expected = remembered(options.work / f"{options.writer.name}.pickle", in_pytorch)
    outputs = {"PyTorch": expected}
    for precision in ("fp32", "int8"):
        # An output that is cut off can run a few guessed tokens further than PyTorch's.
        outputs[precision] = [
            text.strip() if ended else text.strip()[: len(wanted)]
            for (text, ended), wanted in zip(exported(precision), expected, strict=True)
        ]
    scores = {
        name: np.array([rouge(p.target, t)[0] for p, t in zip(pairs, texts, strict=True)])
        for name, texts in outputs.items()
    }
    for name, texts in outputs.items():
        same = percent(sum(map(str.__eq__, texts, expected, strict=True)), len(pairs))
        change = interval(scores[name] - scores["PyTorch"])
        print(f"{name}: ROUGE-1 {interval(scores[name])}, change {change}, same text {same}")


def corpora(options):
    """The product picks the sentences, and the writer's lines are scored unchecked."""
    writer = seq2seq(line_writer(options.writer))

    def line(talk, sentence):
        prompt = Prompt(gather("note", talk, talk.index(sentence)))
        return prompt.unmasked(writer.write(prompt.text, prompt.opening, LINE_TOKENS)[0])

    for name, path in CORPORA.items():
        scores = {"writer": [], "same sentences, quoted": []}
        for meeting in spread(read_file(options.data / f"{path}.jsonl.gz"), options.count):
            talk, reference = meeting.sentences, " ".join(each.text for each in meeting.references)
            chosen = noteworthy(talk, LINES_TO_A_DIALOGUE, True) or talk[:1]
            scores["writer"].append(rouge(reference, " ".join(line(talk, each) for each in chosen)))
            scores["same sentences, quoted"].append(rouge(reference, quote(chosen)))
        for method, rows in scores.items():
            print(f"{name}, {method}, n = {len(rows)}: {' / '.join(map(interval, np.array(rows).T))}")


def main():
    parser = arguments(__doc__)
    parser.add_argument("work", type=Path, help="a folder for the exports")
    parser.add_argument("part", choices=["exports", "corpora"])
    parser.add_argument("--writer", type=Path, default=SHIPPED)
    parser.add_argument("--count", type=int, default=0, help="inputs or dialogues to take (default: all)")
    options = parser.parse_args()
    {"exports": exports, "corpora": corpora}[options.part](options)


if __name__ == "__main__":
    main()
