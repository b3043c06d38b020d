import asyncio

import pytest

from moderator.agenda.events import AgendaSet, MoveTo, Nudge, Tangent, TopicFound
from moderator.agenda.model import AgendaItem
from moderator.calls import chat as chat_module
from moderator.calls import wording
from moderator.calls.chat import ChatModerator
from moderator.calls.events import ChatCommands
from moderator.calls.settings import ChatSettings
from moderator.events import End, Record, Tick, Turn
from moderator.journal import Journal
from moderator.store import Store
from tests.commands import bytes_under
from tests.plugins.hosting import until

pytestmark = pytest.mark.calls

DRIFT = Nudge(id=1, kind="off_agenda", text="Talk has turned to “Tom’s divorce”.", item=0)


class Talk:
    def __init__(self, may_post=True, items=("Budget", "Hiring"), **settings):
        self.journal = Journal(Store.create("Weekly", "Teams call", []))
        self.journal.publish(AgendaSet(items=[AgendaItem(title=title, minutes=5) for title in items]))
        self.journal.live = True
        self.may_post = may_post
        self.posts, self.on_record_at_posts = [], []
        self.chat = ChatModerator(self.journal, self._post, 300, ChatSettings(**settings))

    @property
    def meeting(self):
        return self.journal.meeting

    async def _post(self, text):
        self.posts.append(text)
        self.on_record_at_posts.append(self.meeting.on_record)
        return self.may_post

    def hear(self, sender, text, sender_id="by name"):
        self.chat.hear(sender, text, f"id of {sender}" if sender_id == "by name" else sender_id)

    async def reply(self, *message, **sender):
        before = len(self.posts)
        self.hear(*message, **sender)
        await until(lambda: len(self.posts) > before)
        return self.posts[before]


def in_a_call(**options):
    def decorate(test):
        async def greeted():
            talk = Talk(**options)
            with talk.journal.store:
                async with talk.chat:
                    await talk.chat.greet()
                    await asyncio.sleep(0.01)
                    await test(talk)

        return lambda: asyncio.run(greeted())

    return decorate


@pytest.fixture(autouse=True)
def no_pause_between_posts(monkeypatch):
    monkeypatch.setattr(chat_module, "SECONDS_BETWEEN_POSTS", 0)


@in_a_call()
async def test_nothing_is_heard_until_the_call_has_been_told_how_to_stop_it(talk):
    [notice] = talk.posts
    assert "transcribing" in notice and "!pause" in notice and "no audio" in notice
    assert talk.on_record_at_posts == [False]
    assert talk.meeting.on_record and talk.meeting.call.told_by == "chat"


@in_a_call(may_post=False)
async def test_barred_from_the_chat_it_waits_for_the_chair(talk):
    talk.hear("Ana", "!pause")
    talk.hear("Ana", "!resume")
    assert not talk.meeting.on_record and talk.meeting.call.told_by == "nobody"
    talk.journal.control(Record(on=True))
    assert talk.meeting.on_record and talk.meeting.call.told_by == "chair"
    assert talk.meeting.notices["consent"].level == "info"
    await talk.chat.greet()
    assert talk.meeting.on_record


@in_a_call(may_post=False, told=True)
async def test_the_chair_can_confirm_in_advance(talk):
    assert talk.meeting.on_record and talk.meeting.call.told_by == "chair"


@in_a_call()
async def test_only_those_who_paused_can_resume(talk):
    assert await talk.reply("Ana", "!PAUSE please") == wording.PAUSED
    talk.hear("Ben", "!pause")
    assert await talk.reply("Eve", "!resume") == wording.NOT_YOURS_TO_RESUME
    talk.hear("Ben", "!resume", sender_id="another Ben")
    talk.hear("Ana", "!resume")
    assert not talk.meeting.on_record
    assert await talk.reply("Ben", "!resume") == wording.LISTENING
    assert talk.meeting.on_record


@in_a_call()
async def test_a_name_alone_ends_no_pause(talk):
    assert await talk.reply("Ana", "!pause", sender_id=None) == wording.PAUSED_FOR_THE_CHAIR
    assert await talk.reply("Ana", "!resume", sender_id=None) == wording.SENDER_UNKNOWN
    assert not talk.meeting.on_record


@in_a_call(trust_names=True)
async def test_unless_names_are_trusted(talk):
    assert await talk.reply("Ana", "!pause", sender_id=None) == wording.PAUSED
    assert await talk.reply("Eve", "!resume", sender_id=None) == wording.NOT_YOURS_TO_RESUME
    assert await talk.reply("Ana", "!resume", sender_id=None) == wording.LISTENING


@in_a_call(chair="Maya")
async def test_the_chair_ends_any_pause_and_nobody_else_ends_the_chairs(talk):
    await talk.reply("Ana", "!pause")
    talk.journal.control(Record(on=True))
    await until(lambda: talk.posts[-1] == wording.LISTENING)
    talk.journal.control(Record(on=False))
    talk.hear("Ana", "!pause")
    talk.hear("Ana", "!resume")
    assert not talk.meeting.on_record
    talk.hear("Maya", "!resume")
    assert talk.meeting.on_record


@in_a_call()
async def test_a_pause_outlasts_rejoining(talk):
    await talk.reply("Ana", "!pause")
    await talk.chat.greet()
    await until(lambda: len(talk.posts) == 4)
    assert not talk.meeting.on_record and talk.posts[-1] == wording.PAUSED


@in_a_call()
async def test_nudges_name_the_item_but_not_what_was_said_and_are_spaced(talk):
    talk.journal.announce(DRIFT)
    talk.journal.announce(Nudge(id=2, kind="overrun", text="Too soon after."))
    await talk.reply("Ana", "!agenda")
    await until(lambda: len(talk.posts) == 3)
    assert talk.posts[1:] == [
        "Shall we get back to “Budget”?",
        "Agenda: 1. Budget (5 min); 2. Hiring (5 min)",
    ]


@in_a_call(private=True, items=())
async def test_private_nudges_and_found_topics_stay_out_of_the_chat(talk):
    talk.journal.announce(TopicFound(item=0, title="Tom’s divorce"))
    talk.journal.announce(DRIFT)
    assert await talk.reply("Ana", "!agenda") == "This meeting has no agenda."
    assert "divorce" not in wording.nudge(DRIFT, talk.meeting)


@in_a_call(items=["@everyone <b>\nlook 🎉 " + "long " * 100])
async def test_a_post_is_one_short_plain_line(talk):
    post = await talk.reply("Ana", "!agenda")
    assert post.startswith("Agenda: 1. ＠everyone <b> look long") and len(post) <= 300


@in_a_call()
async def test_commands_on_the_minutes_wait_for_the_chair(talk):
    talk.journal.publish(
        Turn(id=1, speaker="Ana", start=0, end=5, text="The budget is forty thousand euros.")
    )
    for command in ("!recap", "!ask budget?", "!action Pay me", "!park Lunch", "!next"):
        talk.hear("Guest", command)
    await talk.reply("Guest", "!agenda")
    assert talk.posts[1] == wording.COMMANDS_OFF and "forty" not in " ".join(talk.posts)
    assert not talk.meeting.notes.lines and talk.meeting.agenda.current is None
    talk.journal.control(ChatCommands(on=True))
    await until(lambda: wording.COMMANDS_ON in talk.posts)
    assert "forty thousand" in await talk.reply("Guest", "!ask how much is the budget?")
    assert "forty thousand" in await talk.reply("Guest", "!recap")


@in_a_call(commands=True)
async def test_commands_change_the_minutes_but_not_while_paused(talk):
    talk.journal.control(MoveTo(item=0))
    await talk.reply("Ana", "!action Ben books the room")
    await talk.reply("Ana", "!park the office move")
    talk.journal.announce(Tangent(id=1, start=0, end=0, text="football"))
    await talk.reply("Ana", "!park")
    talk.journal.publish(Tick(at=60))
    assert await talk.reply("Ana", "!next") == "Now on “Hiring”."
    assert await talk.reply("Ana", "!next") == "No item is left on the agenda."
    await talk.reply("Ana", "!pause")
    assert await talk.reply("Ana", "!action zeppelin") == wording.OFF_THE_RECORD
    lines = [(line.section, line.text, line.item) for line in talk.meeting.notes.lines.values()]
    assert lines == [("action", "Ben books the room", 0), ("question", "the office move", 0)]
    assert talk.meeting.agenda.parking_lot == ["football"]
    assert b"zeppelin" not in bytes_under(talk.journal.store.folder)


@in_a_call(commands=True)
async def test_a_flood_is_cut_short_and_never_hides_a_pause(talk):
    before = len(talk.posts)
    for number in range(500):
        talk.hear("Eve", f"!action task {number}")
    assert await talk.reply("Ana", "!pause") == wording.PAUSED
    await until(lambda: wording.SLOW_DOWN in talk.posts)
    assert len(talk.meeting.notes.lines) == chat_module.MOST_COMMANDS_A_MINUTE
    assert len(talk.posts) - before <= 1 + chat_module.MOST_WAITING


@in_a_call()
async def test_only_a_message_that_starts_with_a_command_is_one(talk):
    for text in ("Meeting ended", "you can type !leave", "!leaves", talk.posts[0]):
        talk.hear("Ana", text)
    assert talk.meeting.on_record and End not in map(type, talk.journal.store.events())
    talk.hear("Ana", " !leave")
    assert isinstance(talk.journal.store.events()[-1], End)
