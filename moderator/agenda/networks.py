"""Running the trained networks, a passage at a time."""

from collections import deque
from pathlib import Path

import numpy as np

from moderator.agenda.space import Floats, unit
from moderator.inference.sessions import load_session

# Drift and changes of topic are judged for the latest passage and again for this many, less one, before it.
HINDSIGHT = 8
# How likely a meeting is to take its agenda as listed, and in some other order.
ORDERS = (0.8, 0.2)
# Passages about which belief can still change: more than a window of the fastest talk.
REVISABLE = 64
PASSAGES_TO_REACH = 3


class Tracker:
    """Belief about the open item. Column 0 is "not yet open", and column n is item n - 1."""

    def __init__(self, folder: Path, items: int, keenness: float = 0.0) -> None:
        """`keenness` is trust in the titles beyond what was learnt."""
        self._keenness = np.array([keenness], dtype=np.float32)
        self._session = load_session(folder / "tracker.onnx")
        self._belief = np.array([[chance] for chance in ORDERS], dtype=np.float32)
        self._used = np.zeros(0, dtype=np.float32)
        self._profiles = np.zeros((0, self._session.get_inputs()[-1].shape[1]), dtype=np.float32)
        self._recent: deque[Floats] = deque(maxlen=3)
        self._origins: deque[Floats] = deque(maxlen=REVISABLE)
        self.resize(items)

    @property
    def belief(self) -> Floats:
        total: Floats = self._belief.sum(axis=0)
        return total

    def awaits(self, item: int) -> bool:
        """Whether the meeting has opened, and `item` has had no talk to speak of."""
        return bool(self._used.sum() >= PASSAGES_TO_REACH > self._used[item])

    def resize(self, items: int) -> None:
        added = (0, items - len(self._used))
        self._belief = np.pad(self._belief, ((0, 0), added))
        self._used = np.pad(self._used, added)
        self._profiles = np.pad(self._profiles, (added, (0, 0)))
        self._origins = deque((np.pad(each, ((0, 0), added, added)) for each in self._origins), REVISABLE)

    def insist(self, item: int) -> None:
        """Take it as certain that `item` is open from now on, whatever was open before."""
        before = self._belief
        self._belief = np.zeros_like(before)
        self._belief[:, item + 1] = before.sum(axis=1)
        if self._origins:
            self._origins[-1] = np.repeat(
                self._origins[-1] @ _shares(before)[..., None], before.shape[1], axis=2
            )

    def favour(self, item: int, odds: float) -> None:
        """Count the last passage as `odds` times likelier under `item` than the network found it."""
        self._belief[:, item + 1] *= odds
        self._belief /= self._belief.sum()

    def step(self, talk: Floats, matches: Floats, subject: Floats) -> Floats:
        """Hear a passage, and give the overview of the agenda that drift is judged by."""
        self._recent.append(subject)
        inputs = {
            "keenness": self._keenness,
            "talk": talk,
            "matches": matches,
            "subjects": np.stack([subject, unit(np.sum(self._recent, axis=0))]),
            "belief": self._belief,
            "used": self._used,
            "profiles": self._profiles,
        }
        overview: Floats
        overview, origins, self._belief, self._used, self._profiles = self._session.run(None, inputs)
        self._origins.append(origins)
        return overview

    def hindsight(self, passages: int) -> Floats:
        """Belief about each of the last passages, oldest first, in the light of all that came after."""
        beliefs = [self._belief]
        for age in range(1, min(passages, len(self._origins))):
            beliefs.append((self._origins[-age] @ beliefs[-1][..., None])[..., 0])
        revised: Floats = np.sum(beliefs[::-1], axis=1)
        return revised


class Listener:
    """Chances for the last HINDSIGHT passages, the latest first."""

    def __init__(self, path: Path) -> None:
        self._session = load_session(path)
        self.forget()

    def forget(self) -> None:
        self._memory = np.zeros(self._session.get_inputs()[1].shape, dtype=np.float32)

    def step(self, features: Floats) -> Floats:
        chances: Floats
        chances, self._memory = self._session.run(None, {"features": features, "memory": self._memory})
        return chances


def _shares(belief: Floats) -> Floats:
    shares: Floats = belief / (belief.sum(axis=1, keepdims=True) + np.float32(1e-30))
    return shares
