"""Each feature through each interface, in seconds of waiting: python -m benchmarks.interfaces DATA WORK

WORK keeps a minuted meeting of each length, which takes some minutes to make the first time. Keep the machine
quiet.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

import moderator
from benchmarks.running import MODERATOR, measure
from benchmarks.working_day import STORED_MEETINGS, write_day
from moderator.outputs.options import Format
from moderator.training.relevance.labelled import read_labelled
from tests.server.clicks import press
from tests.server.served import Served, events_from, socket_to

HOURS = {"5 min": 5 / 60, "30 min": 0.5, "8 h": 8}
INTERFACES = ("Command", "Python", "HTTP", "Dashboard")
QUESTION = "Where is the summer conference?"
CONTROLS = {
    "rename": {"speaker": "Ana", "name": "Anna"},
    "correct": {"turn": 3, "text": "Corrected."},
    "strike": {"turns": [4]},
}
seconds = defaultdict(dict)


@contextmanager
def timed(feature, interface):
    began = time.monotonic()
    yield
    seconds[feature][interface] = time.monotonic() - began


def print_table(title):
    print(f"\n| {title} | {' | '.join(INTERFACES)} |\n|{'---|' * (len(INTERFACES) + 1)}")
    for feature, row in seconds.items():
        cells = (f"{row[interface]:.2f}" if interface in row else "" for interface in INTERFACES)
        print(f"| {feature} | {' | '.join(cells)} |", flush=True)
    seconds.clear()


def minuted(data, work, length):
    """A folder with the talk, its agenda, and a home that holds its meeting."""
    if not ((folder := work / length) / "out").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        write_day(read_labelled(data / "qmsum/val.jsonl.gz"), HOURS[length], folder)
        measure([*MODERATOR, *replay_of(folder), "--out", folder / "out"], folder / "home")
    return folder


def replay_of(folder):
    return ["replay", folder / "talk.txt", "--agenda", folder / "agenda.json", "--no-ui"]


def time_commands(home, commands):
    for feature, arguments in commands.items():
        seconds[feature]["Command"] = measure([*MODERATOR, *arguments], home).wall_seconds


def through_python():
    meeting = moderator.stored()
    with timed("all events", "Python"):
        list(meeting)
    for format in Format:
        with timed(f"minutes, {format}", "Python"):
            meeting.minutes(format, ["transcript"])
    with timed("ask", "Python"):
        meeting.ask(QUESTION)
    for kind, fields in CONTROLS.items():
        with timed(kind, "Python"):
            meeting.control({"type": kind, **fields})


def through_http(server, meeting):
    path = f"/api/meetings/{meeting['id']}"
    with timed("all events", "HTTP"), socket_to(meeting["links"]["events"]) as events:
        position = list(events_from(events))[-10]["position"]
    with timed("the last events", "HTTP"), socket_to(meeting["links"]["events"], after=position) as events:
        assert len(list(events)) == 9
    for format in Format:
        with timed(f"minutes, {format}", "HTTP"):
            assert server.ask("GET", f"{path}/minutes?format={format}&include=transcript").status == 200
    with timed("ask", "HTTP"):
        server.json("POST", f"{path}/ask", {"question": QUESTION})
    with timed("catch up", "HTTP"):
        server.json("POST", f"{path}/catch-up", {"minutes": 5})
    for kind, fields in CONTROLS.items():
        with timed(kind, "HTTP"):
            server.control(meeting, type=kind, **fields)


def through_dashboard(page, meeting):
    with timed("open", "Dashboard"):
        page.goto(meeting["links"]["chair"])
        shown(page, "#turns li", "Lisbon")
    with timed("find", "Dashboard"):
        page.locator("#find").fill("warehouse")
        shown(page, "#turns li:not([hidden])", "warehouse")
    page.locator("#find").fill("")
    with timed("ask", "Dashboard"):
        page.locator("#question").fill("What colour is the new warehouse?")
        page.keyboard.press("Enter")
        shown(page, "#answer p", "orange")
    with timed("catch up", "Dashboard"):
        page.locator("#catch-up button").last.click()
        shown(page, "#answer .cite", ":")
    page.locator("#speakers button").first.click()
    with timed("rename", "Dashboard"):
        confirm(page, name="Hannah")
        shown(page, "#turns b", "Hannah")
    for button, words in (("Correct", "Said otherwise."), ("Strike", "Agreed")):
        page.locator("#turns li").first.hover()
        page.locator("#turns button", has_text=button).click()
        with timed(button.lower(), "Dashboard"):
            confirm(page, **{"text": words} if button == "Correct" else {})
            shown(page, "#turns li", words)


def confirm(page, **fields):
    for name, value in fields.items():
        page.locator(f"dialog [name={name}]").fill(value)
    page.evaluate("document.querySelector('dialog form').requestSubmit()")


def shown(page, selector, words):
    """Until the first match holds the words, and has been painted. Playwright's own waits poll slowly."""
    holds = "([selector, words]) => document.querySelector(selector)?.textContent.includes(words)"
    page.wait_for_function(holds, arg=[selector, words], timeout=600_000)
    page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))")


def replaying(page, folder, scratch):
    """With notes. The command and Python load their models meanwhile, and the server has done so before."""
    feature, talk, agenda = "replay", folder / "talk.txt", folder / "agenda.json"
    time_commands(scratch / "own", {feature: replay_of(folder)})
    with timed(feature, "Python"):
        list(moderator.start(talk, agenda=agenda))
    with Served(scratch) as server, timed(feature, "HTTP"):
        meeting = server.upload(talk.name, talk.read_bytes(), agenda=(agenda.name, agenda.read_bytes()))
        with socket_to(meeting["links"]["events"]) as events:
            assert list(events_from(events))[-1]["type"] == "ended"
    # A new server, since one remembers the vectors of words that it has heard.
    with Served(scratch) as server:
        page.goto(f"{server.base}/#{server.token}")
        page.get_by_text("File", exact=True).click()
        page.get_by_label("Recording or transcript").set_input_files(talk)
        page.locator("#agenda-file").set_input_files(agenda)
        with timed(feature, "Dashboard"):
            press(page, "Upload and replay")
            shown(page, "#header .pill", "Ended")


def one_meeting(page, folder, scratch):
    for home in ("own", "home"):
        shutil.copytree(folder / "home", scratch / home)
    export = ["minutes", "--include", "transcript", "--output", scratch / "out", "--format"]
    time_commands(scratch / "own", {f"minutes, {format}": [*export, format] for format in Format})
    time_commands(scratch / "own", {"ask": ["ask", "last", QUESTION]})
    through_python()
    with Served(scratch) as server:
        [meeting] = server.listed()
        through_http(server, meeting)
        through_dashboard(page, meeting)


def many_meetings(page, folder, scratch):
    [stored] = (folder / "home").iterdir()
    for number in range(STORED_MEETINGS):
        shutil.copytree(stored, scratch / "home" / f"{stored.name}-{number:03}")
    searches = {"search, in all": "Lisbon", "search, in none": "zeppelin"}
    time_commands(scratch / "home", {"list": ["list"]} | {k: ["search", q] for k, q in searches.items()})
    with Served(scratch, "--no-notes") as server:
        with timed("list", "Dashboard"):
            page.goto(f"{server.base}/#{server.token}")
            shown(page, "#meetings h3", "talk")
        with timed("list", "HTTP"):
            server.json("GET", f"/api/meetings?limit={STORED_MEETINGS}")
        for (feature, words), result in zip(searches.items(), ("mark", ".nothing"), strict=True):
            with timed(feature, "HTTP"):
                server.json("GET", f"/api/search?q={words}")
            with timed(feature, "Dashboard"):
                page.locator("#search").fill(words)
                shown(page, f"#meetings {result}", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parts = {
        "30 min": (replaying, "30 min"),
        "5 min": (one_meeting, "5 min"),
        "8 h": (one_meeting, "8 h"),
        f"{STORED_MEETINGS} meetings": (many_meetings, "30 min"),
    }
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for title in [options.only] if options.only else parts:
            time_part, length = parts[title]
            with tempfile.TemporaryDirectory() as scratch:
                os.environ["MODERATOR_HOME"] = f"{scratch}/own"
                time_part(page, minuted(options.data, options.work, length), Path(scratch))
            print_table(title)


if __name__ == "__main__":
    main()
