import base64
import json
from urllib.parse import quote, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moderator.calls.link import parse_link
from moderator.errors import UserError

pytestmark = pytest.mark.calls

THREAD = "19:meeting_NjQ0-_x@thread.v2"
CONTEXT = '{"Tid":"72f9","Oid":"ab12"}'
PLACE = f"/l/meetup-join/{quote(THREAD, safe='')}/0?context={quote(CONTEXT, safe='')}"
TEAMS = "https://teams.microsoft.com"
COORDS = {"conversationId": THREAD, "tenantId": "72f9", "organizerId": "ab12", "messageId": "0"}
ZOOM = "https://app.zoom.us/wc/81234567890/join"


@pytest.mark.parametrize(
    ("link", "opened"),
    [
        (TEAMS + PLACE, TEAMS + PLACE),
        (f"{TEAMS}/l/meetup-join/{THREAD}/0?context={CONTEXT}", TEAMS + PLACE),
        (TEAMS + PLACE.replace("%", "%25"), TEAMS + PLACE),
        (f"{TEAMS}/dl/launcher/launcher.html?url={quote('/_#' + PLACE, safe='')}&type=x", TEAMS + PLACE),
        (f"{TEAMS}/dl/launcher/launcher.html?url=/_#{PLACE}", TEAMS + PLACE),
        (f"{TEAMS}/v2/?meetingjoin=true#{PLACE}&anon=true", TEAMS + PLACE),
        (
            f"{TEAMS}/light-meetings/launch?agent=web&coords={base64.b64encode(json.dumps(COORDS).encode()).decode()}",
            TEAMS + PLACE,
        ),
        (f"https://dod.teams.microsoft.us{PLACE}", f"https://dod.teams.microsoft.us{PLACE}"),
        (f"{TEAMS}/meet/2345678901?p=a+b&x=1", f"{TEAMS}/meet/2345678901?p=a%2Bb"),
        (
            f"{TEAMS}/dl/launcher/launcher.html?url=%2F_%23%2Fmeet%2F2345678901%3Fp%3Dab",
            f"{TEAMS}/meet/2345678901?p=ab",
        ),
        (" <https://teams.live.com/meet/9345678901?p=ab> ", "https://teams.live.com/meet/9345678901?p=ab"),
        (
            f"https://eur01.safelinks.protection.outlook.com/?url={quote(TEAMS + PLACE, safe='')}&data=05",
            TEAMS + PLACE,
        ),
        ("https://us02web.zoom.us/j/81234567890?pwd=Ab.1#success", f"{ZOOM}?pwd=Ab.1"),
        ("https://acme.zoom.com/w/81234567890?tk=t-1&amp;pwd=Ab", f"{ZOOM}?pwd=Ab&tk=t-1"),
        ("zoom.us/wc/join/81234567890", ZOOM),
        (ZOOM, ZOOM),
        ("http://meet.google.com/ABC-defg-hij?authuser=1", "https://meet.google.com/abc-defg-hij?hl=en"),
    ],
)
def test_each_form_opens_the_right_address(link, opened):
    assert parse_link(link).url == opened


def test_a_passcode_completes_a_short_teams_link_and_is_never_shown():
    link = parse_link(f"{TEAMS}/meet/2345678901", "open&sesame")
    assert link.url.endswith("?p=open%26sesame")
    assert "sesame" not in repr(link) + link.source


@pytest.mark.parametrize(
    "link",
    [
        "",
        "file:///agenda.md",
        "https://example.com/j/81234567890?pwd=sesame",
        "https://zoom.us.example.com/j/81234567890",
        "https://notzoom.us/j/81234567890",
        "https://zoom.us@example.com/j/81234567890",
        "https://example.com\\.zoom.us/j/81234567890",
        "https://zoom.us:8443/j/81234567890",
        "https://zoom.us/signin",
        "https://zoom.us/my/sesame",
        "https://www.google.com/url?q=https://example.com/",
        f"{TEAMS}/dl/launcher/launcher.html?url=https://example.com/",
        f"{TEAMS}/light-meetings/launch?coords=sesame",
        f"{TEAMS}/light-meetings/launch?coords=WzFd",
        f"{TEAMS}/l/meetup-join/../../other",
        "https://[zoom.us",
        f"{ZOOM}?pwd={'sesame' * 2000}",
    ],
)
def test_anything_else_is_refused_without_being_quoted(link):
    with pytest.raises(UserError) as refusal:
        parse_link(link)
    assert "sesame" not in str(refusal.value)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from([TEAMS + PLACE, f"{ZOOM}?pwd=x"]),
    st.integers(0, 70),
    st.text("@/\\.:#?%a\t。", max_size=4),
)
def test_a_damaged_link_is_refused_or_stays_on_its_platform(link, place, damage):
    try:
        opened = urlsplit(parse_link(link[:place] + damage + link[place:]).url)
    except UserError:
        return
    assert (opened.scheme, opened.netloc) == urlsplit(link)[:2]
