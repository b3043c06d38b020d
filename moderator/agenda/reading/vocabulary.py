"""The words that mark what is, and is not, the agenda in a document."""

import re

from moderator.documents.names import ATTENDANCE, HEADER_FIELD, ROLE


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_AGENDA = (
    r"agenda|a g e n d a|tagesordnung|traktanden|ordre du jour|orden del d[ií]a|ordine del giorno|pauta"
    r"|dagordning|议程"
)
AGENDA_WORD = _words(rf"\b(?:{_AGENDA})\b")
AGENDA_HEADING = _words(
    rf"(?:(?:the|our|my|meeting|proposed|draft|tentative|rough|suggested|detailed|today['’]?s) ){{0,2}}"
    rf"(?:{_AGENDA}|topics|themen|temas|talking points|order of business|running order|run of show)"
    r"(?: (?:items?|topics|points|overview|details|for (?:today|discussion|th(?:is|e) \w+)|to (?:discuss"
    r"|cover)))?(?: ?\(.{0,40}\))?"
)
# These gather items without being one.
GROUP_HEADING = _words(
    r"(?:(?:old|new|unfinished|regular) business|(?:standing|discussion|main|other|consent|new) (?:items"
    r"|topics|points)|(?:items )?for (?:decision|discussion|information|approval|noting)|discussion|items"
    r"|schedule|programme?|(?:morning|afternoon|evening)(?: session\b.*)?"
    r"|(?:day|part|session) (?:\d+|one|two|three|[ivx]+))"
)
OTHER_BUSINESS = _words(r"(?:any )?other business|a\.?o\.?b|wrap[- ]?up|closing|close|adjourn(?:ment)?")
ATTENDANCE_HEADING = _words(rf"(?:{ATTENDANCE}|who|to|required|optional|members)(?: ?\(.{{0,40}}\))?")
ASIDE_HEADING = _words(
    r"absent|apologies|regrets"
    r"|(?:(?:meeting|live) )?(?:notes?|minutes|details|info(?:rmation)?|logistics|overview)"
    r"|(?:utc )?dates?(?: ?(?:/|&|and) ?times?)?|time|when|where|location|venue|registration|call series"
    r"|transcript|(?:meeting )?(?:purpose|goals?|objectives?|(?:desired |expected )?outcomes?)"
    r"|background(?: \w+)?|context|(?:\w+ )?(?:background material|reading|pre-?reads?|pre-?work|preparation"
    r"|prep|homework)(?: (?:for|list).*)?|(?:useful |related |supporting )?(?:links|resources|references"
    r"|attachments|documents|materials|papers)|(?:please|what to|to) (?:bring|read|prepare|note)\b.*"
    r"|before the meeting|ground rules|parking lot|parked|(?:how to join|joining|join|dial[- ]?in"
    r"|call[- ]?in|call|zoom|teams|connection)(?: (?:details|info\w*|instructions))?"
    r"|(?:agenda (?:items )?|topics |items )?(?:for )?(?:future|next) (?:meetings?|time|week)"
    r"|future (?:topics|items)|agenda (?:key|(?:topic )?rules)|legend|(?:[\w-]+ )?(?:schedule )?constraints"
    r"|action items|decisions(?: made)?"
)
RECORD = _words(r"(?:meeting )?(?:notes|minutes)|action items")
# Asides in a document, but ordinary topics when they are the subheadings of its agenda.
TOPIC_LIKE_ASIDE = _words(
    r"purpose|goals?|objectives?|background|context|overview|logistics|venue|location|apologies|decisions"
    r"|action items|next meeting"
)
FIELD = _words(
    rf"(?P<key>{HEADER_FIELD}|{ROLE}|who|required|optional|members|goals?|pre-?reads?|note|nb|ps|next meeting"
    r"|(?:meeting )?(?:called|organi[sz]ed|chaired|prepared) by|(?:meeting|attendee|total) [\w ]{1,40}"
    r"|please \w+|zoom|teams|phone|tel|e-?mail) ?:(?!//)\s*+(?P<value>.*)"
)
FOOTER = _words(rf"(?:(?:date of )?next meeting|{ATTENDANCE}|location|venue|where|zoom|teams) ?:")
TITLE_KEY = _words(r"(?:meeting )?(?:title|name)|subject|topic|meeting|betreff")
OWNER_KEY = _words(
    r"(?:owner|lead(?:er)?|presenter|speaker|facilitator|driver|champion|sponsor|assignee)(?:s|\(s\))?|who"
    r"|by|dri|(?:led|presented|owned) by|(?:person )?responsible|person|discussion lead(?:er)?|wer"
    r"|verantwortlich|responsable"
)
DURATION_KEY = _words(
    r"(?:(?:planned|est\.?|estimated|allotted|allocated) )?(?:duration|length|time ?box|minutes|mins?|time"
    r"|timing)(?: (?:allotted|allocated|allocation|needed|slot|\(?(?:in )?(?:min\w*|hours|hrs|h)\.?\)?))?"
    r"|slot|when|hours|start(?: time)?|dauer|zeit|uhrzeit|durée|duración|hora"
)
HOURS_KEY = _words(r"\b(?:hours|hrs|h)\b")
DETAILS_KEY = _words(
    r"details?|description|notes?|(?:sub ?)?(?:points|items|topics)|children|purpose|goals?|objectives?"
    r"|questions|(?:desired |expected )?outcomes?|comments?|context|summary|bullets"
)
ITEM_KEY = _words(
    r"(?:agenda |discussion )?(?:items?|topics?)|title|subject|what|session|activity|agenda|thema|tema|sujet"
    r"|text"
)

CALL_OPENING = _words(
    r"microsoft teams(?:[- ](?:meeting|besprechung|need help)\b.*)?|r[eé]uni[oó]n (?:de )?microsoft teams"
    r"|.{0,80} is inviting you to a scheduled .*"
    r"|join (?:zoom(?:gov)? meeting|with google meet|the meeting now)\b.*|-?::~.*"
    r"|.{0,9}do not (?:edit|delete or change) .*|google meet joining info"
)
DIAL_IN = _words(
    r"\W{0,3}(?:(?:meeting|conference|webinar|phone conference|besprechungs)[- ](?:id|number|code)"
    r"|pass ?code|password|kenncode|access code|pin|dial[- ]?in(?: number)?"
    r"|(?:or )?(?:call[- ]in|dial)) ?[:#].*|\W{0,3}(?:one tap mobile|dial by your location|dial in by phone"
    r"|find (?:a|your) local number|more phone numbers|click here to join"
    r"|join (?:by (?:sip|h\.323|phone)|on your computer|microsoft teams|zoom meeting"
    r"|(?:the |this )?(?:meeting|call)(?: now| here| at|:|$))|meeting options|learn more about meet)(?!\w).*"
    r"|\W{0,3}(?:\+\d[\d ().,#*-]{8,}+|\d{3} \d{3} \d{4}).{0,60}|[\w.]{1,64}@(?:[\w-]{1,63}\.){1,5}\w+"
    r"|\d{1,3}(?:\.\d{1,3}){3} \(.*"
)
GREETING = _words(
    r"(?:hi|hello|hey|dear|good (?:morning|afternoon)|hallo|bonjour|hola)(?: \w+)?[,!]?"
    r"|(?:hi|hello|dear) .{1,40},|(?:all|team|folks),"
)
SIGN_OFF = _words(
    r"(?:(?:many )?thanks|thank you|cheers|best(?: wishes)?|(?:best|kind|warm) regards|regards|sincerely"
    r"|viele grüße|cordialement|saludos)(?: (?:all|everyone))?(?:[,!.].{0,30})?|see you\b.{0,40}"
    r"|sent from my .*|--"
)
TOTAL = _words(r"total(?: (?:time|duration|length))?|gesamt")
PLACEHOLDER = _words(r"none|n/?a|tb[acd]|null|agenda (?:tb[acd]|to follow)|no agenda.*|(?:add|your) \w+ here")
# What brackets and dashes often hold in place of an owner.
NOT_A_PERSON = _words(
    r".*\b(?:decision|discussion|info(?:rmation)?|updates?|review|approval|vote|draft|final|optional"
    r"|continued|cont|slides?|demo|status|report|plan|next|steps|overview|questions|part|phase|stage|urgent"
    r"|new|old|fyi|tb[acd]|action|noting|verbal|paper|attached|pdf|remote|online|options?|proposal|if"
    r"|and more|only|recap|results|q[1-4]|h[12]|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february"
    r"|march|july|august|september|october|november|december)\b.*|.*\d.*"
)
EVERYONE = _words(r"all|everyone|everybody|(?:whole )?(?:team|group)|host|chair|alle|tous|todos")
MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_DATE_WORD = _words(
    rf"{MONTH}|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|st|nd|rd|th|[ap]m|at|to|on|of"
    r"|from|h|utc|gmt|bst|ces?t|[ecmp][sd]?t|uhr|t|z"
)


def is_date(text: str) -> bool:
    """True of "Tuesday 4 May, 10:00–11:00 CET": figures, with no words but a calendar's."""
    return bool(re.search(r"\d", text)) and all(map(_DATE_WORD.fullmatch, re.findall(r"[^\W\d_]+", text)))


def label(text: str) -> str:
    """A heading or key without the ornaments around it."""
    return re.sub(r"^[^\w(]+", "", text.replace("_", " ")).rstrip(" :.*-–—=")
