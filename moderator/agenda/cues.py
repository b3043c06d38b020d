"""Stock English phrases with which people steer a meeting."""

import re


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.IGNORECASE)


MOVING_ON = _any(
    r"mov(?:e|ing) (?:us |swiftly |straight |right )?(?:on|along)",
    r"(?:move|go|turn|come|get|switch|jump)(?:ing)? (?:on ?to|over to|now to|to the next)",
    r"next (?:up|item|topic|point|thing|one|question|subject|section|presentation|on the|we have|is)",
    r"(?:second|third|fourth|last|final|other|another) (?:item|topic|point|thing|area)",
    r"(?:brings|takes|leads) (?:me|us) (?:on )?to",
    r"(?:let's|shall we|can we|should we|want(?:ed)? to|like to)"
    r" (?:talk about|discuss|turn|look at|do|cover)",
    r"item (?:number )?(?:\d+|one|two|three|four|five|six)",
    r"(?:go|went|up|you're) next",
    r"(?:and|then) (?:finally|lastly)",
)
HANDING_OVER = _any(
    r"over to",
    r"hand(?:ing)? (?:over|it)",
    r"go ahead",
    r"go on",
    r"go for it",
    r"take (?:it away|us through)",
    r"your turn",
    r"the floor",
    r"(?:do|would) you (?:want|like) to",
    r"(?:some|the next|the) questions (?:now |are )*from",
    r"you (?:had|wanted)",
    r"where are we",
    r"updates?",
    r"present(?:ation)?",
)
WRAPPING_UP = _any(
    r"anything else",
    r"any (?:other |more |further )?(?:questions|comments|thoughts|objections)",
    r"that's (?:it|all|settled|agreed|everything)",
    r"thanks?",
    r"agreed",
    r"sounds good",
)
STARTING = _any(
    r"(?:get|getting) (?:us )?(?:started|going)",
    r"(?:let's|shall we|we can|we'll|to|make a) (?:start|begin)",
    r"kick (?:us |things |it )?off",
    r"first (?:up|item|thing|off|topic|question)",
    r"dive in",
)
DIGRESSING = _any(
    r"by the way",
    r"reminds me",
    r"speaking of",
    r"unrelated",
    r"off[- ]topic",
    r"(?:did|has|have|is) (?:anyone|anybody|you all|you guys)",
    r"(?:did|have) you (?:see|seen|hear|heard)",
)
RETURNING = _any(
    r"anyway",
    r"back (?:to|on)",
    r"us back",
    r"where were we",
    r"digress",
    r"sidetracked",
    r"(?:conscious of|watching|eye on|look at) (?:the )?(?:time|clock)",
)
AGENDA = _any("agenda", "today")
# The networks weigh MOVING_ON for themselves. Rules need phrases that are seldom said in mid-item.
LEAVING = _any(
    r"mov(?:e|ing) (?:us |swiftly |straight |right )?(?:on|along)",
    r"(?:move|go|turn|switch|jump)(?:ing)? (?:on ?to|over to|now to)(?! the next slide)",
    r"next (?:up|item|topic|point|thing|subject|presentation|on the|we have|is)",
    r"(?<!of the )(?<!in the )(?:second|third|fourth|last|final) (?:item|topic|point|thing)",
    r"(?:brings|takes|leads) (?:me|us) (?:on )?to",
    r"(?:let's|shall we|can we|should we) (?:talk about|discuss|turn|cover)",
    r"item (?:number )?(?:\d+|one|two|three|four|five|six)",
    r"(?:and|then) (?:finally|lastly)",
)
FIRST_ITEM = _any(r"first,? (?:agenda item|(?:item |thing |topic |up )?on (?:the|our|my) (?:agenda|list))")
# What comes before an item's name when it is opened, and what shows that it is only being mentioned.
ANNOUNCING = _any(
    LEAVING.pattern,
    STARTING.pattern,
    r"back (?:to|on)",
    r"(?:let's|shall we|can we|should we) (?:look at|do)",
    r"(?:want(?:ed)?|like|need) to (?:make sure we )?(?:talk about|discuss|turn|cover)",
)
# A name alone after one of these opens its item too, as in "Right, the budget."
TURNING = re.compile(
    r"(?:(?:ok(?:ay)?|(?:al)?right|so|now|next|then)[,:]? )+(?:on ?to )?(?:the )?", re.IGNORECASE
)
# Words of a title that say how a subject is treated. People leave them out when they name the item.
TREATMENT = _any(r"updates?|status|reports?|reviews?|discussions?|feedback|overview|next steps")
NOT_YET = _any(
    r"before", r"later", r"after(?:wards)?", r"until", r"when", r"once", r"if", r"not", r"\w+n['’]t"
)

BREAK = _any(
    r"(?:let's|let us|we'll|we will|we can|shall we|we're going to) (?:now |just |all )?"
    r"(?:(?:take|have) an? (?:[\w-]+ ){0,3}(?:break|recess)(?! (?:from|clause|down|in|even))"
    r"|(?:break|adjourn|pause|stop) for (?:lunch|coffee|tea|(?:\w+ ){1,2}minutes)"
    r"|take (?:five|ten|fifteen)(?=[.?!,]|$))",
    r"(?:meeting is|we are|we're) (?:now )?(?:adjourned|in recess)",
)
RESUMING = _any(
    r"welcome back", r"(?:let's|shall we|we'll) (?:resume|reconvene|continue|carry on|get (?:back|started))"
)
OTHER_BUSINESS = _any(r"any other business", r"AOB", r"open (?:up )?the floor")

# Titles under which anything may be raised, and titles that allow any talk about work.
ANYTHING_GOES = _any(
    r"(?:other|new) (?:business|matters|items|topics)",
    r"a\.?o\.?b",
    r"open (?:floor|discussion|forum|mic)",
    r"misc(?:ellaneous)?",
    r"ice-? ?breakers?",
    r"check-? ?ins?$",
    r"^(?:welcome and )?introductions",
    r"social time",
)
# Titles that are done with once the meeting is under way.
OPENING = _any(
    r"^(?:welcome|opening(?: remarks)?|introductions?|apologies)(?=$|,| and| &| for)",
    r"roll call",
    r"call to order",
    r"(?:volunteers? for|choos\w+|appoint\w*) (?:a |the )?(?:note[- ]?tak\w+|scribe)",
    r"(?:approv|adopt|review)\w* (?:of )?(?:the )?(?:last |previous )?(?:minutes|agenda)",
)
ANY_WORK = re.compile(
    r"(?:(?:team|general|status|project|weekly|quick|individual) )?"
    r"(?:updates?|announcements|news|status|round[- ]?(?:table|robin)|stand-?up|q ?& ?a|questions|blockers"
    r"|discussion|matters arising|(?:review (?:of )?)?action items|next steps)\W*",
    re.IGNORECASE,
)


def steering(text: str) -> tuple[bool, ...]:
    kinds = (MOVING_ON, HANDING_OVER, WRAPPING_UP, STARTING, DIGRESSING, RETURNING, AGENDA)
    return tuple(bool(kind.search(text)) for kind in kinds)
