"""The open item on six real calls: python -m benchmarks.real_calls DATA_FOLDER

The labels are the second at which each item began, and its position in the agenda as read. For the three
calls with written minutes they follow the minute-taker's headings. The others are model-labelled from what
the chair said.
"""

import numpy as np

from benchmarks.moderating import arguments, moderated
from moderator.agenda.reading import read_agenda
from moderator.sources.transcript import read_transcript

# None is talk that belongs to no one item, and is not scored.
CALLS = {
    "ethereum-acd-114": {0: 0, 1594: 1, 1954: 2, 2067: 3, 2355: 6, 2431: 4, 3165: 5},
    "ethereum-acde-211": {578: 0, 670: 1, 5179: 2, 5605: 3, 5767: None},
    "ethereum-acde-219": {449: 0, 2378: 1, 2454: 2, 2923: 3, 4776: None},
    "ethereum-acde-221": {434: 0, 930: 1, 2977: None},
    "tc39-2024-12-02": {0: None, 466: 5, 1378: 6, 1433: 9, 1497: 10, 1511: 11, 1666: 12, 1759: 13, 1817: 16}
    | {1909: 17, 2145: 32, 2806: 26, 3633: 20, 4077: 21, 4178: 14, 4369: 25, 4497: 18, 5124: 15, 6354: 22}
    | {6712: 24},
    "tc39-2025-04-17": {0: 32, 2564: 33, 4611: 15, 4816: 29, 4868: None},
}


def rightness(labels, meeting):
    """Whether the minutes have the right item, for each labelled second."""
    ends = [*list(labels)[1:], int(meeting.now)]
    return [
        meeting.agenda.item_at(second) == item
        for (start, item), end in zip(labels.items(), ends, strict=True)
        if item is not None
        for second in range(start, end)
    ]


def main():
    options = arguments(__doc__)
    shares = []
    for name, labels in CALLS.items():
        folder = options.data / "user-files/pairs" / name
        [transcript] = folder.glob("transcript.*")
        meeting = moderated(read_agenda(folder / "agenda.md").items, read_transcript(transcript), options)
        shares.append(np.mean(rightness(labels, meeting)))
        print(
            f"{name:18} right item {shares[-1]:4.0%};"
            f" {len(meeting.agenda.moves):2} stretches for {len(labels):2};"
            f" nudges: {', '.join(nudge.kind for nudge in meeting.agenda.nudges.values()) or 'none'}"
        )
    print(f"{'mean':18} right item {np.mean(shares):4.0%}")


if __name__ == "__main__":
    main()
