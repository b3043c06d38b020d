"""What a sentence can do in a meeting."""

from enum import IntEnum


class Move(IntEnum):
    SAY = 0  # states something
    CHAT = 1  # greets, jokes or runs the meeting: "I'll share my screen"
    ASK = 2
    NOD = 3  # "yeah", which may or may not be assent
    AGREE = 4
    REJECT = 5
    PROPOSE = 6
    POLL = 7  # "any objections?"
    SETTLE = 8  # "that's agreed", without saying what
    DECIDE = 9
    REVERSE = 10  # takes an earlier decision back
    COMMIT = 11
    REQUEST = 12
    ASSIGN = 13
    OPEN = 14  # names something as unresolved
    DEFER = 15  # leaves a question unanswered
    MUSE = 16  # a hypothetical
    DONE = 17  # work already done


TASK_MOVES = (Move.COMMIT, Move.REQUEST, Move.ASSIGN)
