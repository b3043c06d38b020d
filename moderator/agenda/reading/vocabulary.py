"""The words that mark what is, and is not, the agenda in a document."""

import re

from moderator.documents.names import ATTENDANCE, HEADER_FIELD, ROLE


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_AGENDA = (
    r"agenda|tagesordnung|traktanden|ordre du jour|orden del d[ií]a|ordine del giorno|pauta|dagordning|议程"
)
AGENDA_WORD = _words(rf"\b(?:{_AGENDA})\b")
AGENDA_HEADING = _words(
    rf"(?:(?:the|our|my|meeting|proposed|draft|tentative|rough|suggested|detailed|today['’]?s) ){{0,2}}"
    rf"(?:{_AGENDA}|topics|themen|temas|talking points|order of business|running order|run of show)"
    r"(?: (?:items?|topics|points|overview|details|for (?:today|discussion|th(?:is|e) \w+)|to (?:discuss|cover)))?"
    r"(?: ?\(.{0,40}\))?"
)
# These gather items without being one.
GROUP_HEADING = _words(
    r"(?:(?:old|new|unfinished|regular) business|(?:standing|discussion|main|other|consent|new) (?:items|topics|points)"
    r"|(?:items )?for (?:decision|discussion|information|approval|noting)|discussion|items|schedule|programme?"
    r"|(?:morning|afternoon|evening)(?: session\b.*)?|(?:day|part|session) (?:\d+|one|two|three|[ivx]+))"
)
OTHER_BUSINESS = _words(r"(?:any )?other business|a\.?o\.?b|wrap[- ]?up|closing|close|adjourn(?:ment)?")
ATTENDANCE_HEADING = _words(rf"(?:{ATTENDANCE}|who|to|required|optional|members)(?: ?\(.{{0,40}}\))?")
ASIDE_HEADING = _words(
    r"absent|apologies|regrets|(?:(?:meeting|live) )?(?:notes?|minutes|details|info(?:rmation)?|logistics|overview)"
    r"|(?:utc )?dates?(?: ?(?:/|&|and) ?times?)?|time|when|where|location|venue|registration|call series|transcript"
    r"|(?:meeting )?(?:purpose|goals?|objectives?|(?:desired |expected )?outcomes?)|background(?: \w+)?|context"
    r"|(?:\w+ )?(?:background material|reading|pre-?reads?|pre-?work|preparation|prep|homework)(?: (?:for|list).*)?"
    r"|(?:useful |related |supporting )?(?:links|resources|references|attachments|documents|materials|papers)"
    r"|(?:please|what to|to) (?:bring|read|prepare|note)\b.*|before the meeting|ground rules|parking lot|parked"
    r"|(?:how to join|joining|join|dial[- ]?in|call[- ]?in|call|zoom|teams|connection)(?: (?:details|info\w*|instructions))?"
    r"|(?:agenda (?:items )?|topics |items )?(?:for )?(?:future|next) (?:meetings?|time|week)|future (?:topics|items)"
    r"|agenda (?:key|(?:topic )?rules)|legend|(?:[\w-]+ )?(?:schedule )?constraints|action items|decisions(?: made)?"
)
FIELD = _words(
    rf"(?P<key>{HEADER_FIELD}|{ROLE}|who|required|optional|members|goals?|pre-?reads?|note|nb|ps|next meeting"
    r"|(?:meeting )?(?:called|organi[sz]ed|chaired|prepared) by|(?:meeting|attendee|total) [\w ]{1,40}"
    r"|please \w+|zoom|teams|phone|tel|e-?mail) ?:(?!//)\s*+(?P<value>.*)"
)
TITLE_KEY = _words(r"(?:meeting )?(?:title|name)|subject|topic|meeting|betreff")
OWNER_KEY = _words(
    r"(?:owner|lead(?:er)?|presenter|speaker|facilitator|driver|champion|sponsor|assignee)(?:s|\(s\))?|who|by|dri"
    r"|(?:led|presented|owned) by|(?:person )?responsible|person|discussion lead(?:er)?|wer|verantwortlich|responsable"
)
DURATION_KEY = _words(
    r"(?:(?:planned|est\.?|estimated|allotted|allocated) )?(?:duration|length|time ?box|minutes|mins?|time|timing)"
    r"(?: (?:allotted|allocated|allocation|needed|slot|\(?(?:in )?min\w*\.?\)?))?|slot|when|start(?: time)?"
    r"|dauer|zeit|uhrzeit|durée|duración|hora"
)
DETAILS_KEY = _words(
    r"details?|description|notes?|(?:sub ?)?(?:points|items|topics)|children|purpose|goals?|objectives?|questions"
    r"|(?:desired |expected )?outcomes?|comments?|context|summary|bullets"
)
ITEM_KEY = _words(
    r"(?:agenda |discussion )?(?:items?|topics?)|title|subject|what|session|activity|agenda|thema|tema|sujet|text"
)

CALL_OPENING = _words(
    r"microsoft teams(?:[- ](?:meeting|besprechung|need help)\b.*)?|r[eé]uni[oó]n (?:de )?microsoft teams"
    r"|.{0,80} is inviting you to a scheduled .*|join (?:zoom(?:gov)? meeting|with google meet|the meeting now)\b.*"
    r"|-?::~.*|.{0,9}do not (?:edit|delete or change) .*|google meet joining info"
)
DIAL_IN = _words(
    r"\W{0,3}(?:(?:meeting|conference|webinar|phone conference|besprechungs)[- ](?:id|number|code)|pass ?code|password"
    r"|kenncode|access code|pin|dial[- ]?in(?: number)?|(?:or )?(?:call[- ]in|dial)) ?[:#].*"
    r"|\W{0,3}(?:one tap mobile|dial by your location|dial in by phone|find (?:a|your) local number|more phone numbers"
    r"|click here to join|join (?:by (?:sip|h\.323|phone)|on your computer|microsoft teams|zoom meeting"
    r"|(?:the |this )?(?:meeting|call)(?: now| here| at|:|$))|meeting options|learn more about meet)(?!\w).*"
    r"|\W{0,3}\+\d[\d ().,#*-]{8,}+.{0,60}|[\w.]{1,64}@(?:[\w-]{1,63}\.){1,5}\w+|\d{1,3}(?:\.\d{1,3}){3} \(.*"
)
GREETING = _words(
    r"(?:hi|hello|hey|dear|good (?:morning|afternoon)|hallo|bonjour|hola)\b.{0,40}|(?:all|team|folks),"
)
SIGN_OFF = _words(
    r"(?:(?:many )?thanks|thank you|cheers|best(?: wishes)?|(?:best|kind|warm) regards|regards|sincerely"
    r"|viele grüße|cordialement|saludos)(?: (?:all|everyone))?(?:[,!.].{0,30})?|see you\b.{0,40}|sent from my .*|--"
)
PLACEHOLDER = _words(r"none|n/?a|tb[acd]|null|agenda (?:tb[acd]|to follow)|no agenda.*|(?:add|your) \w+ here")
# What brackets and dashes often hold in place of an owner.
NOT_A_PERSON = _words(
    r".*\b(?:decision|discussion|info(?:rmation)?|updates?|review|approval|vote|draft|final|optional|continued|cont"
    r"|slides?|demo|status|report|plan|next|steps|overview|questions|part|phase|stage|urgent|new|old|fyi|tb[acd]"
    r"|action|noting|verbal|paper|attached|pdf|remote|online|options?|proposal|if|and more|only|recap|results"
    r"|q[1-4]|h[12]|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|july|august|september"
    r"|october|november|december)\b.*|.*\d.*"
)
EVERYONE = _words(r"all|everyone|everybody|(?:whole )?(?:team|group)|host|chair|alle|tous|todos")
MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?"
)
_DATE_WORD = _words(
    rf"{MONTH}|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|st|nd|rd|th|[ap]m|at|to|on|of|from|h"
    r"|utc|gmt|bst|ces?t|[ecmp][sd]?t|uhr|t|z"
)


def is_date(text: str) -> bool:
    """True of "Tuesday 4 May, 10:00–11:00 CET": figures, with no words but a calendar's."""
    return bool(re.search(r"\d", text)) and all(map(_DATE_WORD.fullmatch, re.findall(r"[^\W\d_]+", text)))


def label(text: str) -> str:
    """A heading or key without the ornaments around it."""
    return re.sub(r"^[^\w(]+", "", text.replace("_", " ")).rstrip(" :.*-–—=")
