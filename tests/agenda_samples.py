"""Invented agendas, each as (text, title, items)."""

DOCUMENTS = {
    "email": (
        """
        Hi all,

        Here's the agenda for Thursday:

        1) Freezer repairs (10 min) - Ola
        2) Spring menu
           a) suppliers
           b) allergens
        3) AOB

        Please bring:
        - your keys

        Thanks,
        Marta
        Head Chef
        +44 20 7946 0000
        """,
        None,
        ["Freezer repairs | 10 | Ola", "Spring menu |  |  | suppliers; allergens", "AOB"],
    ),
    "bare lines": ("Budget\nHiring\nOffice move", None, ["Budget", "Hiring", "Office move"]),
    "bare lines under a title": ("Larch ward\n\nNights\nLeave", "Larch ward", ["Nights", "Leave"]),
    "bare lines, some timed": (
        "Weekly sync\nWelcome\nBudget 10 min\nHiring 5 min\nAOB",
        "Weekly sync",
        ["Welcome", "Budget | 10", "Hiring | 5", "AOB"],
    ),
    "bare lines with points": (
        "Budget\n- rent\n- wages\nHiring\n- cook\nAOB",
        None,
        ["Budget |  |  | rent; wages", "Hiring |  |  | cook", "AOB"],
    ),
    "one line": ("Agenda: budget (5 min, Ana), hiring and AOB", None, ["budget | 5 | Ana", "hiring", "AOB"]),
    "one line with no label": ("budget, hiring, office move", None, ["budget", "hiring", "office move"]),
    "numbers on one line": ("1. Budget 2. Hiring 3. AOB", None, ["Budget", "Hiring", "AOB"]),
    "clock times": (
        """
        Site safety day
        Tuesday 4 May 2027, 11:30-14:00
        Location: Cabin 2

        11:30 Induction - Raj
        12:15pm Scaffold checks - Wen
            harnesses
        1:00 Lunch
        1:45 - 2:00 Close
        """,
        "Site safety day",
        ["Induction | 45 | Raj", "Scaffold checks | 45 | Wen | harnesses", "Lunch | 45", "Close | 15"],
    ),
    "dotted clock times": (
        "Tagesordnung\n9.00 Begrüßung\n9.15 Uhr Haushalt\n10.00 Ende",
        None,
        ["Begrüßung | 15", "Haushalt | 45", "Ende"],
    ),
    "sessions": (
        """
        Clinic away day

        0900-1000 First sitting (room 4)
        * 20 min - Waiting lists
        * 40 min - Triage

        1300-1330 Second sitting (room 5)
        Notes: on the wiki

        * 30 min - Rota
        """,
        "Clinic away day",
        ["Waiting lists | 20", "Triage | 40", "Rota | 30"],
    ),
    "headings as items": (
        """
        # Depot review
        **Date:** 4 May

        ## Attendees
        - Ana Ruiz
        - Ben Cole

        ## Late deliveries (15 min)
        Mostly the northern route.

        ## Van leases
        Owner: Ben
        - renew or buy

        ## Action items
        - [ ] Ben to ring the garage
        """,
        "Depot review",
        ["Late deliveries | 15 |  | Mostly the northern route.", "Van leases |  | Ben | renew or buy"],
    ),
    "groups": (
        """
        # Parents' association

        ## Old business
        - Playground fund
        - Uniform swap

        ## New business
        - Summer fair

        ## Next meeting
        - 3 June
        """,
        "Parents' association",
        ["Playground fund", "Uniform swap", "Summer fair"],
    ),
    "timed sub-points": (
        """
        1. Welcome
        2. Reports (Ines)
            1. Sales (5m)
            2. Support (10m, Tom)
        3. Pricing (20m)
            - discounts (5m)
        """,
        None,
        ["Welcome", "Sales | 5 | Ines", "Support | 10 | Tom", "Pricing | 20 |  | discounts (5m)"],
    ),
    "formal": (
        """
        RIVERTON LIBRARY BOARD
        Regular Meeting
        March 3, 2027 at 6:00 p.m.

        Present: Ana Ruiz, Ben Cole

        I. Call to Order
        II. Director's Report
        A. Visits
        B. Roof
        III. Adjournment

        The meeting is open to the public.
        """,
        "RIVERTON LIBRARY BOARD",
        ["Call to Order", "Director's Report |  |  | Visits; Roof", "Adjournment"],
    ),
    "decimal numbering": (
        "1 Apologies\n2 Finance\n2.1 Accounts\n2.2 Audit\n3 Date of next meeting",
        None,
        ["Apologies", "Finance |  |  | Accounts; Audit", "Date of next meeting"],
    ),
    "pasted from Word": (
        "Agenda\n•\tStock count\no\tback room\n•\tReturns",
        None,
        ["Stock count |  |  | back room", "Returns"],
    ),
    "people before the list": (
        "Attendees:\n- Ana Ruiz\n- Ben Cole\n\n- Ana: stock count\n- Returns: Ben",
        None,
        ["stock count |  | Ana", "Returns |  | Ben"],
    ),
    "items that read like a header": (
        "# Party\n\n- Date\n- Location: two options\n- Guests\n  - partners?\n- Food",
        "Party",
        ["Date", "Location: two options", "Guests |  |  | partners?", "Food"],
    ),
    "wrapped": (
        "- Decide whether the northern depot should stay open through the\n  winter (10 min)\n- AOB",
        None,
        ["Decide whether the northern depot should stay open through the winter | 10", "AOB"],
    ),
    "links": (
        "- Roof <https://example.org/a>\n  - https://example.org/7\n- https://example.org/t/new-leave-policy/12",
        None,
        ["Roof", "new leave policy"],
    ),
    "comments and struck items": (
        "<!--\n- Template\n-->\n- Roof\n- ~~Boiler~~\n```\n- code\n```\n- Drains",
        None,
        ["Roof", "Drains"],
    ),
    "front matter": (
        "---\ntitle: Estates\ntags:\n  - weekly\n---\n- Roof\n- Drains",
        "Estates",
        ["Roof", "Drains"],
    ),
    "table": (
        """
        | # | Item | Lead | Mins | Notes |
        |---|------|------|-----:|-------|
        | 1 | Venue (Lisbon) | Ana | 10 | two quotes |
        | 2 | Flights | - | 5 | |
        |   | Total | | 15 | |
        """,
        None,
        ["Venue (Lisbon) | 10 | Ana | two quotes", "Flights | 5"],
    ),
    "table of clock times": (
        "Time | Topic | Who\n--- | --- | ---\n09:00 | Intake | Ana\n09:20 | Discharges | Ben\n"
        "09:30 | Close |",
        None,
        ["Intake | 20 | Ana", "Discharges | 10 | Ben", "Close"],
    ),
    "pasted from a spreadsheet": (
        "Item\tDescription\tDuration\n1\tIntake\t0:15\n2\tDischarges\t0:05",
        None,
        ["Intake | 15", "Discharges | 5"],
    ),
    "table with no header": (
        "10:00-10:10\tIntake\tAna\n10:10-10:30\tDischarges\tBen",
        None,
        ["Intake | 10 | Ana", "Discharges | 20 | Ben"],
    ),
    "table in columns of spaces": (
        "Time     Topic        Owner\n10:00    Intake       Ana\n10:10    Discharges   Ben",
        None,
        ["Intake | 10 | Ana", "Discharges |  | Ben"],
    ),
    "tables under points": (
        """
        1. Short (≤30m) talks

           | timebox | topic |
           |---|---|
           | 5m | Labels |

        1. Overflow

           | timebox | topic |
           |---|---|

        1. Close
        """,
        None,
        ["Labels | 5", "Close"],
    ),
    "bold labels": (
        """
        **Grants panel**
        **When:** Monday 10:00
        **Goal:** pick three

        **Agenda**
        **1. Scores** (10 min)
        **2. Conflicts** (5 min)

        **Pre-reads**
        - The scoring guide
        """,
        "Grants panel",
        ["Scores | 10", "Conflicts | 5"],
    ),
    "a Zoom invitation pasted whole": (
        """
        Ana Ruiz is inviting you to a scheduled Zoom meeting.

        Topic: Depot review
        Time: May 4, 2027 10:00 AM London

        Join Zoom Meeting
        https://example.zoom.us/j/123456789?pwd=abc

        Meeting ID: 123 456 789
        Passcode: 4242

        ---
        One tap mobile
        +13015550100,,123456789# US (Washington DC)

        Dial by your location
        • +1 301 555 0100 US (Washington DC)
        • 833 555 0100 US Toll-free

        1. Routes
        2. Leases
        """,
        "Depot review",
        ["Routes", "Leases"],
    ),
    "welcome and thanks are items": (
        "Agenda\nHello and introductions\nMicrosoft Teams rollout\nThanks\nAOB",
        None,
        ["Hello and introductions", "Microsoft Teams rollout", "Thanks", "AOB"],
    ),
    "subheadings of the agenda": (
        "# Kick-off\n## Agenda\n### Background\n### Scope\n- phase one\n### Decisions\n## Links\n- Wiki",
        "Kick-off",
        ["Background", "Scope |  |  | phase one", "Decisions"],
    ),
    "a form": (
        "Meeting title: Vendors\n\nAgenda item 1: Scores\nPresenter: A. Smith\nTime allotted: 15 minutes",
        "Vendors",
        ["Scores | 15 | A. Smith"],
    ),
    "after the length": (
        "Budget – 10 minutes – Finance team\nRoof – 5 minutes – we need a second quote",
        None,
        ["Budget | 10 | Finance team", "Roof | 5 |  | we need a second quote"],
    ),
    "labelled addresses": ("Notes: https://example.org/n\n- Roof\n- Drains", None, ["Roof", "Drains"]),
    "arrows": ("10:00 → 10:20 Roof\n10:20 -> 10:25 Drains", None, ["Roof | 20", "Drains | 5"]),
    "no blank lines": ("Attendees:\nAna Ruiz\nRoof (10 min)\nDrains", None, ["Roof | 10", "Drains"]),
    "a footer": ("1. Roof\n2. AOB\nDate of next meeting: 5 June", None, ["Roof", "AOB"]),
    "bare figures": ("- Intro (2)\n- Demo (15)", None, ["Intro | 2", "Demo | 15"]),
    "bare hours": (
        "9-9:30 Coffee\n9:30-10 Talk\n10-11am Tour",
        None,
        ["Coffee | 30", "Talk | 30", "Tour | 60"],
    ),
    "a first line that is no title": ("Weekly numbers\nHiring", None, ["Weekly numbers", "Hiring"]),
    "prose between items": (
        "1. Hiring\n\nWe have two open roles.\n\n2. AOB\n\nDo come on time.",
        None,
        ["Hiring |  |  | We have two open roles.", "AOB"],
    ),
    "figures after a colon": ("Budget: 10\nHiring: 5\nAOB", None, ["Budget | 10", "Hiring | 5", "AOB"]),
    "a total": ("1. Roof (25 min)\n2. AOB\n\nTotal: 30 min", None, ["Roof | 25", "AOB"]),
    "in haste": ("budget 10min\nhiring 5min - ana", None, ["budget | 10", "hiring | 5 | ana"]),
    "a reply": ("1. Roof\n2. AOB\n\nOn 3 May 2027, Ben wrote:\n> 1. Drains", None, ["Roof", "AOB"]),
    "a forwarded agenda": ("See below.\n\nOn 3 May 2027, Ben wrote:\n> 1. Drains", None, ["Drains"]),
    "a chatbot's answer": (
        "Sure! Here's an agenda:\n\n### Estates\n\n1. Roof\n2. AOB",
        None,
        ["Roof", "AOB"],
    ),
    "fenced JSON": ('```json\n{"items": [{"title": "Roof", "minutes": 5}]}\n```', None, ["Roof | 5"]),
    "a reply in Outlook": (
        "Subject: Estates\nImportance: High\n\n1. Roof\n2. AOB\n\nFrom: Ben\nSent: 3 May\n\n* A key",
        "Estates",
        ["Roof", "AOB"],
    ),
    "a mention in Notion": ("- [ ] Roof @Ana Ruiz (5 min)\n- [ ] AOB", None, ["Roof | 5 | Ana Ruiz", "AOB"]),
    "people in Google Docs": (
        "Attendees: [Ana Ruiz](mailto:a@example.org) [Ben Cole](mailto:b@example.org)\n\n"
        "Agenda\n\n* [Ben] Roof\n* [Annexe] Drains",
        None,
        ["Roof |  | Ben", "[Annexe] Drains"],
    ),
    "a council's summons": (
        "A G E N D A\n\n27/041  Apologies\n27/042  Planning\n    a) Mill Lane\n\nJ. Cole, Clerk",
        None,
        ["Apologies", "Planning |  |  | Mill Lane"],
    ),
    "accents in two parts": ("- Cafe\u0301", None, ["Café"]),
    "another script": ("# 周会\n1、预算（10分钟）\n2、招聘", "周会", ["预算 | 10", "招聘"]),
}
