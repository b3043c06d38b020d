"""When a break that the chair called, or that somebody announced, is over."""

from collections.abc import Sequence

from moderator.agenda import cues
from moderator.agenda.space import WORK, Heard
from moderator.agenda.state import AgendaState

# People talk shop in a break, so it takes this many passages of it to end one that the chair called.
AFTER_CHAIR, AFTER_ANNOUNCEMENT = 10, 3


def is_on_break(agenda: AgendaState) -> bool:
    return agenda.current is None and bool(
        agenda.moves or (agenda.chair_move and agenda.chair_move.item is None)
    )


def resumed_at(agenda: AgendaState, talk: Sequence[Heard]) -> float | None:
    """`talk` is the latest unbroken run of passages that are not off the agenda, oldest first."""
    began = agenda.moves[-1][0] if agenda.moves else 0.0
    called = (
        agenda.chair_move is not None and agenda.chair_move.item is None and agenda.chair_move.at >= began
    )
    if called and agenda.chair_move:
        began = agenda.chair_move.at
    talk = [heard for heard in talk if heard.passage.start >= began]
    if talk and cues.RESUMING.search(talk[-1].passage.text):
        return talk[-1].passage.start
    needed = AFTER_CHAIR if called else AFTER_ANNOUNCEMENT
    if len(talk) < needed or sum(heard.kinds[WORK] for heard in talk[-needed:]) < 0.6 * needed:
        return None
    since = talk[-needed].passage.start
    # An announced break that nobody took leaves no trace.
    return began if not called and since - began < 20 else since
