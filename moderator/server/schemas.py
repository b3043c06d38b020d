"""What the API takes and gives. These both check requests and make the OpenAPI document."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from moderator.agenda.model import Strictness
from moderator.events import Name
from moderator.outputs.options import Extra, Format

Status = Literal["live", "finishing", "ended", "unfinished"]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Choices(Request):
    """The only settings that a caller may change. None of them names a file or an address."""

    language: str | None = Field(default=None, max_length=40, description="By default it is detected.")
    speakers: int | None = Field(
        default=None, ge=1, le=100, description="How many people will speak, as a hint."
    )
    nudges: Strictness | None = None
    no_notes: bool = Field(default=False, description="No summaries, decisions or actions.")


class Start(Choices):
    """With neither a link nor a file, the meeting waits for audio on its WebSocket."""

    title: Name | None = None
    agenda: str | None = Field(None, description="The agenda's text. In a form it may be a file.")
    follows: str | None = Field(
        None, description="Carry over this meeting's open actions and unreached items."
    )
    link: str | None = Field(None, max_length=4000, description="A Teams, Zoom or Meet link.")
    passcode: str | None = Field(None, max_length=200, description="The call's, if the link lacks it.")
    name: Name | None = Field(None, description="The bot's name in the call.")
    private: bool = Field(False, description="Keep nudges out of the call's chat.")
    via: str = Field("browser", max_length=100, description="The source that joins the call.")
    speed: float = Field(0, ge=0, description="For a file: 1 is real time, and 0 as fast as possible.")
    microphone: bool = Field(False, description="The audio is a room's, so 10 silent minutes pause it.")


class Links(BaseModel):
    """Each opens this meeting alone. Its token follows the # of a page, or the ?token= of a socket."""

    chair: str
    room: str
    events: str
    audio: str | None = Field(description="While the meeting takes pushed audio.")


class Summary(BaseModel):
    id: str
    title: str
    date: datetime
    source: str
    status: Status
    duration: float
    lag: float = Field(description="Seconds of live sound that are waiting to be heard.")
    speakers: list[str]
    decisions: int
    actions: int
    warnings: list[str]
    links: Links | None = None


class Page(Request):
    limit: int = Field(50, ge=1, le=1000, description="Running meetings are listed besides.")
    before: str | None = Field(None, description="Only meetings older than the one with this id.")


class Listing(BaseModel):
    meetings: list[Summary] = Field(description="Newest first.")
    more: bool
    capacity: int = Field(description="How many meetings may run at once.")
    damaged: list[str] = Field(description="Ids of the meetings on this page that could not be read.")


class Search(Request):
    q: str = Field(min_length=1, max_length=500, description="Words that a turn must all hold.")
    limit: int = Field(20, ge=1, le=200, description="The most meetings, and the most turns of each.")


class Quote(BaseModel):
    id: int
    speaker: str
    start: float
    end: float
    text: str


class Found(BaseModel):
    meeting: Summary
    turns: list[Quote]


class Waiting(Request):
    wait: bool = Field(False, description="Reply only when the minutes are finished.")


class Minutes(Waiting):
    format: Format = Format.JSON
    include: list[Extra] = Field(default_factory=list)


class Cited(BaseModel):
    text: str
    turns: list[int]
    times: list[tuple[int, str]] = Field(description="For each run of those turns, its first and its times.")


class Cursor(Request):
    after: int = Field(0, ge=0, lt=2**63, description="The last `position` that you have.")


class AudioFormat(Request):
    rate: int = Field(16_000, ge=8000, le=192_000, description="Samples a second.")
    name: Name | None = Field(None, description="The participant whose own sound this is.")


class Track(Request):
    """Says whose sound the next binary messages are."""

    type: Literal["track"]
    name: Name | None = None
    at: float | None = Field(None, ge=0, le=1e10, description="When it begins, on a clock that tracks share.")


class Speaking(Request):
    """Names a voice in mixed sound: `name` spoke for the last `seconds` of it."""

    type: Literal["speaking"]
    name: Name
    seconds: float = Field(gt=0, le=60)


class Finish(Request):
    """Ends the meeting, after the sound that came before this."""

    type: Literal["end"]
