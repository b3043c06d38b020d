// Reads a call's page by a profile. It only looks: Playwright does the clicking and typing.

(profile) => {
  const MOST_MESSAGES = 200;
  const SPEAKER_POLL_MILLISECONDS = 100;
  const MOST_MARKS_WAITING = 2000;
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  const fold = (text) => tidy(text).replaceAll("’", "'").toLowerCase();
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
  const { chat, people } = profile;

  /** A selector is CSS, and may end in ` >> Label`: the element's whole text, or its aria-label. */
  function all(selectors, root = document) {
    return selectors.flatMap((selector) => {
      const [css, label] = selector.split(" >> ");
      const labelled = (element) => [element.textContent, element.ariaLabel].map(fold).includes(fold(label));
      return [...root.querySelectorAll(css)].filter((element) => !label || labelled(element));
    });
  }

  const inOrder = (elements) =>
    [...new Set(elements)].sort((a, b) => (a.compareDocumentPosition(b) & a.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));

  // What participants write or are called is never the platform speaking, nor a control.
  const theirWords = () => all([...profile.participants_words, ...chat.list, ...chat.message, ...people.tile]);
  const isAmong = (areas, element) => areas.some((area) => area.contains(element));

  function find(selectors, theirs = theirWords()) {
    for (const selector of selectors) {
      // The chat box may stand in the same panel as the messages.
      const barred = profile.controls.chat_box.includes(selector) ? all(chat.message) : theirs;
      const element = all([selector]).find((each) => isShown(each) && !isAmong(barred, each));
      if (element) return { selector, element };
    }
  }

  function platformText(root, theirs) {
    if (isAmong(theirs, root)) return "";
    const skipped = new Set(theirs);
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
      if (node instanceof Text) return NodeFilter.FILTER_ACCEPT;
      return skipped.has(node) || node.isContentEditable ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
    });
    const parts = [];
    while (walker.nextNode()) if (isShown(walker.currentNode.parentElement)) parts.push(walker.currentNode.data);
    return fold(parts.join(" "));
  }

  function statesIn(text) {
    const found = Object.entries(profile.texts).map(([state, texts]) => [
      state,
      texts.find((each) => text.includes(fold(each))),
    ]);
    return Object.fromEntries(found.filter(([, evidence]) => evidence));
  }

  function matches(table, theirs) {
    const found = Object.entries(table).map(([name, selectors]) => [name, find(selectors, theirs)?.selector]);
    return Object.fromEntries(found.filter(([, selector]) => selector));
  }

  function messages() {
    const senders = inOrder(all(chat.sender));
    const pattern = chat.label && new RegExp(chat.label, "s");
    const rows = chat.message.map((selector) => all([selector])).find((found) => found.length) ?? [];
    return rows.slice(-MOST_MESSAGES).flatMap((row) => {
      if (pattern) {
        const parts = row.ariaLabel?.match(pattern)?.groups;
        return parts ? [{ id: row.ariaLabel, sender: parts.sender, text: parts.text }] : [];
      }
      const body = chat.text.length ? all(chat.text, row)[0] : row;
      if (!body) return [];
      // Messages in a run share the name that stands before the first.
      const sender = senders.findLast((name) => name.compareDocumentPosition(body) & name.DOCUMENT_POSITION_FOLLOWING);
      const id = chat.id && (row.getAttribute(chat.id) ?? body.getAttribute(chat.id));
      const sent = Date.parse(row.querySelector("time[datetime]")?.dateTime) / 1000 || null;
      const message = { sender: tidy(sender?.textContent), text: tidy(body.innerText), sent };
      return [{ id: id ?? JSON.stringify(message), ...message }];
    });
  }

  /** The platform's own list of who is in the call, by paths such as `a.b().c` from `window`. */
  function roster() {
    for (const path of people.roster) {
      try {
        const step = (owner, name) => (name.endsWith("()") ? owner[name.slice(0, -2)]() : owner[name]);
        return [...path.split(".").reduce(step, window)];
      } catch {} // This page is of a variant without it.
    }
  }

  const nameOn = (tile) =>
    tidy(all(people.name, tile)[0]?.textContent || (people.name_attribute && tile.getAttribute(people.name_attribute)));

  let sourcesHaveNames = false;

  function speakers() {
    const sources = window.moderatorSound.liveSources();
    const sounding = roster()?.filter((person) => sources.some((source) => person.hasAudioSource?.(source)));
    // Tiles lag, and can stick. They count only on a page whose sources have never had a name.
    sourcesHaveNames ||= Boolean(sounding?.length);
    if (sourcesHaveNames) return (sounding ?? []).map((person) => tidy(person.displayName));
    const signs = all(people.speaking);
    return signs.length ? all(people.tile).filter((tile) => signs.some((sign) => tile.contains(sign))).map(nameOn) : [];
  }

  const marks = [];
  let polling;

  function watchSpeakers() {
    let last = performance.now();
    return setInterval(() => {
      const now = performance.now();
      const seconds = Math.min(now - last, 5 * SPEAKER_POLL_MILLISECONDS) / 1000;
      for (const name of new Set(speakers())) if (name) marks.push({ name, seconds, end: now });
      marks.splice(0, marks.length - MOST_MARKS_WAITING);
      last = now;
    }, SPEAKER_POLL_MILLISECONDS);
  }

  function headcount() {
    const listed = roster();
    if (listed?.length) return listed.length;
    return new Set(all(people.counted).map((each) => nameOn(each) || each)).size || null;
  }

  window.moderatorReader = {
    element: (selector) => find([selector]).element,

    look() {
      if (!document.body) return null;
      const theirs = theirWords();
      const notices = all(profile.notices).map((notice) => platformText(notice, theirs));
      return {
        controls: matches(profile.controls, theirs),
        states: { ...statesIn(platformText(document.body, theirs)), ...matches(profile.marks, theirs) },
        notices: statesIn(notices.join(" ")),
        has_call_controls: all(profile.controls.in_call).some((each) => !isAmong(theirs, each)),
        typed_name: find(profile.controls.name, theirs)?.element.value ?? null,
        connected: window.moderatorSound.connected(),
        headcount: headcount(),
        // Never the tiles, which leave people out.
        everyone: roster()?.map((person) => tidy(person.displayName)) ?? [],
        chat_is_open: all(chat.list).some(isShown),
        messages: messages(),
      };
    },

    listen() {
      polling ??= watchSpeakers();
      const now = performance.now();
      return {
        tracks: window.moderatorSound.take(),
        marks: marks.splice(0).map(({ name, seconds, end }) => ({ name, seconds, ago: (now - end) / 1000 })),
      };
    },

    /** A selector for each control on show, to mend a profile with. */
    survey() {
      const rows = all(chat.message);
      return all(["button, input, textarea, [role=button], [role=switch], [contenteditable=true]"])
        .filter((element) => isShown(element) && !isAmong(rows, element))
        .map((element) => {
          const attributes = ["id", "data-tid", "aria-label", "placeholder", "contenteditable"]
            .filter((name) => element.getAttribute(name))
            .map((name) => `[${name}=${JSON.stringify(element.getAttribute(name))}]`);
          const label = tidy(element.textContent);
          return element.localName + attributes.join("") + (label && label.length < 60 ? ` >> ${label}` : "");
        });
    },
  };
}
