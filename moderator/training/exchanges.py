"""Short exchanges put together from the frames in `material/frames.txt`, with what came of each."""

import re
from functools import cache
from random import Random

from moderator.notes.moves import Move
from moderator.training.passages import MATERIAL, Passage, written_passages


@cache
def _frames() -> dict[str, list[str]]:
    parts = re.split(r"^\[(\w+)\]$", (MATERIAL / "frames.txt").read_text(encoding="utf-8"), flags=re.M)
    return {name: rows.strip().splitlines() for name, rows in zip(parts[1::2], parts[2::2], strict=True)}


@cache
def _small_talk() -> list[tuple[Move, str]]:
    return [
        (move, sentence.text)
        for passage in written_passages()
        for sentence, label in zip(passage.sentences, passage.labels, strict=True)
        for move in label.moves & {Move.SAY, Move.CHAT, Move.ASK, Move.DONE}
        if label.section in (None, "note")
    ]


def exchange(random: Random) -> Passage:
    scene = _Scene(random)
    plots = [
        scene.offer,
        scene.request,
        scene.assignment,
        scene.ruling,
        scene.proposal,
        scene.doubt,
        scene.idle,
    ]
    scene.talk(random.randrange(3))
    random.choices(plots, weights=[4, 3, 1.5, 4, 5, 1, 6])[0]()
    scene.talk(random.randrange(3))
    return scene.passage


def ratification(random: Random) -> Passage:
    """Whatever is put to the room and carried is a decision, however little it sounds like one."""
    scene = _Scene(random)
    scene.talk(random.randrange(3))
    said = [text for move, text in _small_talk() if move == Move.SAY and 4 < len(text.split()) < 16]
    scene.passage.add(scene.first, Move.SAY, random.choice(said), "agreed to it.")
    scene.say(scene.first, Move.POLL)
    scene.say(scene.second, random.choice([Move.AGREE, Move.AGREE, Move.SETTLE, Move.NOD]))
    scene.say(scene.third, random.choice([Move.AGREE, Move.SETTLE]))
    scene.talk(random.randrange(3))
    return scene.passage


class _Scene:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.passage = Passage()
        self.first, self.second, self.third = random.sample(_frames()["name"], 3)
        verb, self.thing, rest = (part.strip() for part in self.pick("task").split("|"))
        self.choice, self.outcome = self.pick("choice").split(" | ")
        due = self.pick("due") if self.chance(0.5) else ""
        self.points_back = self.chance(0.35)
        self.task = self.spoken_task = " ".join(f"{verb} {self.thing} {rest} {due}".split())
        if self.points_back:
            pronoun = "them" if self.thing.endswith("s") and not self.thing.endswith("ss") else "it"
            said = f"{verb} {pronoun}"
            if verb.endswith((" up", " out", " off", " together")):
                said = verb.replace(" ", f" {pronoun} ")
            self.spoken_task = " ".join(f"{said} {rest} {due}".split())
        elif self.chance(0.25):
            self.task = self.spoken_task = f"{self.pick('errand')} {due}".strip()

    def offer(self) -> None:
        self.introduce()
        self.say(self.first, Move.COMMIT, line=f"{self.first} will {self.task}.")
        if self.chance(0.4):
            self.say(self.second, self.random.choice([Move.NOD, Move.AGREE]))

    def request(self) -> None:
        self.introduce()
        accepted = self.chance(0.8)
        self.say(self.first, Move.REQUEST, line=f"{self.second} will {self.task}." if accepted else None)
        self.say(self.second, *((Move.AGREE, "accept") if accepted else (Move.REJECT, "reject")))

    def assignment(self) -> None:
        self.introduce()
        if self.chance(0.3):
            self.say(self.first, Move.ASSIGN, "unowned", f"Someone needs to {self.task}.")
        else:
            self.say(self.first, Move.ASSIGN, line=f"{self.second} will {self.task}.")

    def ruling(self) -> None:
        if self.chance(0.15):
            self.say(self.first, Move.REVERSE, "redecide", f"agreed to {self.choice}.")
        elif self.chance(0.3):
            slots = {"choice": self.choice, "subject": self.pick("subject")}
            text, line = self.pick("verdict").format(**slots).split(" | ")
            self.passage.add(self.first, Move.DECIDE, text, line)
        else:
            if self.chance(0.2):
                self.say(self.first, Move.REVERSE)
            self.say(self.first, Move.DECIDE, line=f"agreed to {self.choice}.")
        if self.chance(0.3):
            self.say(self.first, Move.POLL)
        if self.chance(0.6):
            self.say(self.second, Move.AGREE)

    def proposal(self) -> None:
        carried = self.chance(0.45)
        self.say(self.first, Move.PROPOSE, line=f"agreed to {self.choice}." if carried else None)
        self.talk(self.random.choice([0, 0, 0, 1, 2]))
        if not carried:
            self.say(self.second, self.random.choice([Move.REJECT, Move.REJECT, Move.NOD, Move.SAY]))
            if self.chance(0.2):
                self.say(self.third, self.random.choice([Move.AGREE, Move.NOD]))
            return
        if self.chance(0.3):
            self.say(self.first, Move.POLL)
        self.say(self.second, Move.AGREE)
        if self.chance(0.5):
            self.say(self.third, Move.AGREE)
        if self.chance(0.6):
            self.say(self.random.choice([self.first, self.third]), Move.SETTLE)

    def doubt(self) -> None:
        if self.chance(0.5):
            self.say(self.first, Move.OPEN, line=f"open whether to {self.choice}.")
        else:
            self.say(self.first, Move.ASK, line=f"open whether they can {self.choice}.")
            self.say(self.second, Move.DEFER)

    def idle(self) -> None:
        self.say(self.first, self.random.choice([Move.MUSE, Move.DONE, Move.SAY, Move.CHAT, Move.CHAT]))
        if self.chance(0.5):
            self.say(self.second, self.random.choice([Move.NOD, Move.AGREE]))

    def introduce(self) -> None:
        if self.points_back:
            self.say(self.random.choice([self.first, self.third]), Move.SAY, "mention")

    def talk(self, sentences: int) -> None:
        for move, text in self.random.sample(_small_talk(), sentences):
            self.passage.add(self.random.choice([self.first, self.second, self.third]), move, text)

    def say(self, speaker: str, move: Move, frames: str | None = None, line: str | None = None) -> None:
        frame, due = self.pick(frames or move.name.lower()), self.pick("due")
        if line and "{outcome}" in frame:
            line = f"agreed that {self.outcome}."
        elif line and "{due}" in frame:
            line = f"agreed to make that {due} instead."
        slots = {"thing": self.thing, "choice": self.choice, "outcome": self.outcome, "due": due}
        text = frame.format(task=self.spoken_task, name=self.second, **slots)
        if "{" in frame and text.endswith(".") and self.chance(0.15):
            text = text[:-1] + self.pick("tail")
        if self.chance(0.3):
            keeps_capital = re.match(r"I\b|\{name", frame)
            text = f"{self.pick('opener')} {text if keeps_capital else text[0].lower() + text[1:]}"
        self.passage.add(speaker, move, text, line)

    def pick(self, frames: str) -> str:
        return self.random.choice(_frames()[frames])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability
