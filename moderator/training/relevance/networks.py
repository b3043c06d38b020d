"""The networks. None sees a word or a sentence vector, only likenesses, so none can learn a subject."""

import torch
from torch import Tensor, nn

from moderator.agenda.matching import FACTS, MEASURES
from moderator.agenda.networks import HINDSIGHT, ORDERS
from moderator.agenda.novelty import FLOOR_FEATURES

HISTORY_FEATURES, COUNTS = 11, 7
WIDTH = 12


class Scale(nn.Module):
    """Standardises by the figures of `examples`, and blunts values far outside them."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, examples: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", examples.mean(dim=0))
        self.register_buffer("deviation", examples.std(dim=0).clamp(min=0.02))

    def forward(self, features: Tensor) -> Tensor:
        return ((features - self.mean) / self.deviation).clamp(-5, 5)


class Tracker(nn.Module):
    """A hidden Markov model whose probabilities a network sets afresh for each passage.

    State 0 is "not yet open", and state n is item n. Belief is held under two hypotheses at once, that the
    agenda is taken as listed and that it is not, so a meeting shows for itself what its order is worth.
    """

    def __init__(self, talk: Tensor, matches: Tensor) -> None:
        super().__init__()
        self.scale_talk, self.scale_matches = Scale(talk), Scale(matches)
        self.of_talk = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(talk.shape[1] + 2 * MEASURES, 12), nn.Tanh(), nn.Linear(12, 5 + WIDTH)
        )
        self.of_matches = nn.Linear(matches.shape[1] - MEASURES, 2 + WIDTH, bias=False)
        self.of_history = nn.Linear(HISTORY_FEATURES, 2 + WIDTH, bias=False)
        self.leave = nn.Sequential(nn.Tanh(), nn.Linear(WIDTH, 1))
        for layer in (self.of_matches, self.of_history):
            nn.init.zeros_(layer.weight[:2])
        # For each hypothesis, the pull of the next item, the one after it, and any later one.
        self.order = nn.Parameter(torch.tensor([[3.0, 1.0, 0.5], [0.0, 0.0, 0.0]]))

    def evidence(self, talk: Tensor, matches: Tensor) -> tuple[Tensor, Tensor]:
        """What does not depend on belief: for each item, and for the passage as a whole."""
        # Only how items compare matters: some agendas resemble their talk far more than others do.
        relative = self.scale_matches(matches)[..., MEASURES:]
        clearest = relative[..., : 2 * MEASURES].amax(dim=-2)
        manner = self.of_talk(torch.cat([self.scale_talk(talk), clearest], dim=-1))
        return _without_in_fit(self.of_matches, relative, FACTS), manner

    def moves(self, evidence: Tensor, manner: Tensor, history: Tensor, real: Tensor) -> Tensor:
        """[..., order, from, to]: the chance of each move, times how well its end fits the passage.

        Fit and arrival are linear, so that a closer match counts for an item on any agenda, however long.
        """
        evidence = evidence + 3 * _without_in_fit(self.of_history, history, COUNTS)
        waiting, opening, restless, telling, inviting = manner[..., :5, None].unbind(-2)
        fit, arrive = evidence[..., 0], evidence[..., 1]
        fit = fit - (fit * real).sum(dim=-1, keepdim=True) / real.sum(dim=-1, keepdim=True)
        # Talk always counts for something, or a wrong belief would never be put right.
        fit = torch.cat([2 * waiting, fit * (0.4 + 0.6 * torch.sigmoid(telling))], dim=-1).clamp(-8, 8)
        leave = 2 * (self.leave(evidence[..., 2:] + manner[..., None, 5:])[..., 0] + restless) - 3
        leave = torch.sigmoid(torch.cat([opening, leave], dim=-1)).clamp(min=1e-3)
        arrive = torch.cat([waiting * 0 - 50, arrive * torch.sigmoid(inviting) - 50 * (1 - real)], dim=-1)
        position = torch.arange(fit.shape[-1])
        ahead = position[None, :] - position[:, None]
        same = (ahead == 0).float()
        pull = torch.stack([ahead == 1, ahead == 2, ahead > 0], dim=-1).float() @ self.order.T
        target = torch.softmax(arrive[..., None, None, :] + pull.permute(2, 0, 1) - 25 * same, dim=-1)
        leave = leave[..., None, :, None]
        moves: Tensor = same * (1 - leave) + leave * target
        return moves * torch.exp(fit)[..., None, None, :]

    @staticmethod
    def history(belief: Tensor, used: Tensor, profiles: Tensor, subjects: Tensor, real: Tensor) -> Tensor:
        """What the talk so far says of each item. Its profile is the sum of the passages given to it."""
        now = belief.sum(dim=1)[:, 1:]
        reached = torch.tanh((used / 3) ** 2)
        everything = profiles.sum(dim=1, keepdim=True)
        likeness, usual = (
            4 * (each @ subjects.transpose(1, 2)) / (each.norm(dim=-1, keepdim=True) + 1)
            for each in (profiles, everything)
        )
        against_all = (likeness - usual) * reached[..., None]
        against_open = (likeness - (likeness * now[..., None]).sum(dim=1, keepdim=True)) * reached[..., None]
        unreached = (1 - reached) * real
        typical = (used.sum(dim=1, keepdim=True) + 12) / (reached.sum(dim=1, keepdim=True) + 1)
        length = torch.log1p(used)
        counts = [
            reached,
            length / 2,
            length - torch.log(typical),
            torch.exp(unreached - unreached.cumsum(dim=1)) * unreached,
            torch.tanh(unreached.sum(dim=1, keepdim=True) - unreached),
            torch.cat([torch.ones_like(reached[:, :1]), reached[:, :-1]], dim=1),
            now,
        ]
        return torch.cat([against_all, against_open, torch.stack(counts, dim=-1)], dim=-1)

    @staticmethod
    def advance(belief: Tensor, moves: Tensor) -> Tensor:
        moved = (belief.unsqueeze(-2) @ moves).squeeze(-2) + 1e-12
        return moved / moved.sum(dim=(1, 2), keepdim=True)

    @staticmethod
    def remember(belief: Tensor, used: Tensor, profiles: Tensor, subjects: Tensor) -> tuple[Tensor, Tensor]:
        now = belief.sum(dim=1)[:, 1:]
        return used + now, profiles + now[..., None] * subjects[:, None, 0]

    def overview(self, talk: Tensor, matches: Tensor, history: Tensor, real: Tensor) -> Tensor:
        """The agenda as drift sees it: the open item, the best of all, and the best not yet reached."""
        matches = self.scale_matches(matches)
        now, reached = history[..., -1:], history[..., 4:5]
        absent = 10 * (1 - real[..., None])
        return torch.cat(
            [
                talk[..., :-FLOOR_FEATURES],
                (torch.cat([matches, history], dim=-1) * now).sum(dim=-2),
                (matches - absent).amax(dim=-2),
                ((matches + 2) * (1 - reached) - absent).amax(dim=-2),
            ],
            dim=-1,
        )


class Listener(nn.Module):
    """Recurrent networks, averaged, that judge each of the last few passages anew as talk goes on."""

    def __init__(self, examples: Tensor, members: int = 3, width: int = 32) -> None:
        super().__init__()
        self.scale = Scale(examples)
        self.shape = (members, 1, 1, width)
        self.first = nn.ModuleList(
            nn.Sequential(nn.Dropout(0.1), nn.Linear(examples.shape[1], width), nn.ReLU())
            for _ in range(members)
        )
        self.recurrent = nn.ModuleList(nn.GRU(width, width, batch_first=True) for _ in range(members))
        self.last = nn.ModuleList(nn.Linear(width, HINDSIGHT) for _ in range(members))

    def forward(self, features: Tensor, memory: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Logits [member, meeting, passage, age], and each member's memory."""
        features = self.scale(features)
        logits, memories = [], []
        for member, (first, recurrent, last) in enumerate(
            zip(self.first, self.recurrent, self.last, strict=True)
        ):
            states, kept = recurrent(first(features), None if memory is None else memory[member])
            logits.append(last(states))
            memories.append(kept)
        return torch.stack(logits), torch.stack(memories)


class Grader(nn.Module):
    """The logit that an item was discussed for more than 30 s of a window."""

    def __init__(self, examples: Tensor) -> None:
        super().__init__()
        self.scale = Scale(examples)
        self.layers = nn.Sequential(nn.Linear(examples.shape[1], 16), nn.Tanh(), nn.Linear(16, 1))

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.layers(self.scale(features))[..., 0]
        return logits


def _without_in_fit(layer: nn.Linear, features: Tensor, standing: int) -> Tensor:
    """The last `standing` features are kept from the first output, the fit, where they would add up from
    passage to passage until they outweighed what is said."""
    mask = torch.ones_like(layer.weight)
    mask[0, -standing:] = 0
    return features @ (layer.weight * mask).T


def first_belief(meetings: int, items: int) -> Tensor:
    belief = torch.zeros(meetings, len(ORDERS), items + 1)
    belief[:, :, 0] = torch.tensor(ORDERS)
    return belief
