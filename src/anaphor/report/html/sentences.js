// The sentence browser. Its whole view is in the address, as #sentences?system=a&show=gender:broken.
if (document.getElementById("filters")) {
  const samples = JSON.parse(document.getElementById("sentences-data").textContent);
  const filters = document.getElementById("filters");
  const { corpus, system, show, against, document: text, search, side, differ } = filters.elements;
  const [list, gaps] = ["sentence-list", "gaps"].map((id) => document.getElementById(id));
  const pagers = [...document.querySelectorAll(".pager")];
  const [PAGE, MOST_GAPS, VIEW] = [5, 5, "#sentences?"];
  let page = 1;

  const sample = () => samples[corpus.selectedIndex];
  const numberOf = (name) => sample().systems.findIndex((system) => system.name === name);
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const addressOf = (changes) => {
    const view = Object.entries({ ...Object.fromEntries(new FormData(filters)), page: page > 1 && page, ...changes });
    return VIEW + `${new URLSearchParams(view.filter(([, value]) => value))}`.replaceAll("%3A", ":");
  };

  // A list's cases by text and line. Two systems have the same case if its `key` is the same.
  const casesOf = (found) => {
    const place = (spans) => spans && { line: spans[0], source: spans[1], target: spans[2] };
    const named = ([verdict, note, word, cue]) => ({ verdict, note, word: place(word), cue: place(cue), key: `${word[1]}` });
    return (found.cases ??= found.found.map((entries) => Map.groupBy(entries.map(named), ({ word }) => word.line)));
  };

  // What a line shows of a chosen list, or null if none of the `asked` systems has the outcome in it.
  const listed = (line, asked, rival) => {
    const [name, outcome] = show.value.split(":");
    const { lists, systems } = sample();
    const cases = casesOf(lists[name]).map((byLine) => byLine.get(line) ?? []);
    const isChange = outcome === "fixed" || outcome === "broken";
    const rivalOf = (number) => (rival < 0 && isChange ? numberOf(systems[number].baseline) : rival);
    const hasOutcome = (number, { verdict, key }) => {
      if (!isChange) return verdict === outcome;
      const theirs = cases[rivalOf(number)]?.find((other) => other.key === key);
      const [better, worse] = outcome === "fixed" ? [verdict, theirs?.verdict] : [theirs?.verdict, verdict];
      return better === "right" && worse === "wrong"; // as `changes` in discourse/cases.py
    };
    const found = asked.flatMap((number) => cases[number].filter((it) => hasOutcome(number, it)).map((it) => [number, it]));
    if (!found.length) return null;
    const shown = [...new Set([...found.map(([number]) => number), ...found.map(([number]) => rivalOf(number))])].filter((n) => n >= 0);
    const remarked = (number, it) => {
      const change = isChange && hasOutcome(number, it) ? `${outcome} against ${systems[rivalOf(number)].name}` : "";
      return { ...it, remark: [it.verdict + (it.note && `: ${it.note}`), change].filter(Boolean).join("; ") };
    };
    const same = cases.map((own) => own.filter(({ key }) => found.some(([, it]) => it.key === key)));
    const marked = systems.map((_, number) => (shown.includes(number) ? same[number].map((it) => remarked(number, it)) : []));
    return { shown, marked: [...marked, ...same.slice(systems.length)], count: found.length };
  };

  // With no list chosen, a line has the verdicts of the cases that all systems share, without cues.
  const unlisted = (line) => {
    const { lists, systems } = sample();
    const shared = Object.values(lists).filter(({ found }) => found.length > systems.length).map(casesOf);
    const inText = (number) => shared.flatMap((cases) => cases[number].get(line) ?? []).map((it) => ({ ...it, cue: null }));
    return { marked: [...systems.keys(), systems.length].map(inText) };
  };

  // The documents where the chosen systems differ most, from each other or from the reference.
  const showGaps = (chosen) => {
    const { systems, documents } = sample();
    gaps.hidden = !documents[0]?.chrf.length;
    if (gaps.hidden) return;
    const scores = (number) => chosen.map((n) => documents[number].chrf[n]);
    const ends = (number) => [Math.min(...scores(number)), chosen.length > 1 ? Math.max(...scores(number)) : 100];
    const gap = (number) => ends(number)[1] - ends(number)[0];
    const widest = [...documents.keys()].sort((a, b) => gap(b) - gap(a)).slice(0, MOST_GAPS);
    const [columns, figures] = chosen.length > 2
      ? [["Lowest chrF", "Highest chrF"], ends]
      : [chosen.map((n) => `chrF of ${systems[n].name}`), scores];
    const heads = [`Documents that differ most${chosen.length > 1 ? "" : " from the reference"}`, "Lines", ...columns];
    gaps.querySelector("thead tr").replaceChildren(...heads.map((head) => element("th", {}, head)));
    const rows = widest.map((number) => {
      const href = addressOf({ document: number + 1, show: "", search: "", page: "" });
      const cells = [documents[number].lines, ...figures(number).map((score) => score.toFixed(1))];
      const name = element("th", { scope: "row" }, element("a", { href }, documents[number].name));
      return element("tr", {}, name, ...cells.map((cell) => element("td", {}, cell)));
    });
    gaps.querySelector("tbody").replaceChildren(...rows);
  };

  const draw = () => {
    const { rows, systems, total } = sample();
    const [own, rival, wanted] = [numberOf(system.value), numberOf(against.value), searchPattern(search.value)];
    const asked = own < 0 ? [...systems.keys()] : [own];
    const chosen = [...new Set(rival < 0 ? asked : [...asked, rival])];
    const lines = rows.flatMap((row, line) => {
      const view = show.value ? listed(line, asked, rival) : { shown: chosen };
      if (!view || (text.value && row.document + 1 !== Number(text.value))) return [];
      const translation = view.shown.map((number) => row.outputs[number]);
      const sides = { source: [joined(row.source)], reference: row.references, translation };
      const [first, ...rest] = translation.map((output) => output.normalize());
      const differs = rest.length ? rest.some((other) => other !== first) : row.references.every((other) => other.normalize() !== first);
      const isFound = !wanted || (sides[side.value] ?? Object.values(sides).flat()).some((part) => matches(part, wanted).length);
      return isFound && (differs || !differ.checked) ? { line, ...view } : [];
    });
    page = Math.max(1, Math.min(page, Math.ceil(lines.length / PAGE)));
    const [start, end] = [(page - 1) * PAGE, Math.min(page * PAGE, lines.length)];
    const cards = lines.slice(start, end).map(({ line, ...view }) => {
      const paired = own >= 0 && view.shown.length === 2;
      return card(sample(), line, { ...unlisted(line), ...view, paired, wanted, side: side.value });
    });
    list.replaceChildren(...cards);
    const cases = lines.reduce((sum, { count = 0 }) => sum + count, 0);
    const found = `${start + 1}–${end} of ${counted(lines.length, "line")}${cases > lines.length ? `, with ${cases} cases` : ""}`;
    const limit = rows.length < total ? `. This page holds the first ${rows.length} of ${total} lines.` : "";
    for (const [previous, next, status] of pagers.map((pager) => pager.children)) {
      // A disabled button would lose the keyboard's place.
      [previous.ariaDisabled, next.ariaDisabled] = [start === 0, end === lines.length];
      status.textContent = (lines.length ? found : "No line matches") + limit;
    }
    showGaps(chosen);
  };

  const offerChoices = () => {
    const offer = (select, options) => {
      select.replaceChildren(select.options[0], ...options.map(([value, label]) => new Option(label, value)));
      select.value = "";
    };
    const { systems, documents, lists } = sample();
    for (const select of [system, against]) offer(select, systems.map(({ name }) => [name, name]));
    offer(text, documents.map(({ name }, number) => [number + 1, name]));
    offer(show, Object.entries(lists).flatMap(([name, { views }]) => Object.entries(views).map(([outcome, label]) => [`${name}:${outcome}`, label])));
  };

  const turnTo = (number) => {
    page = number;
    draw();
    history.replaceState(history.state, "", addressOf());
  };
  const goToList = (top) => {
    top.scrollIntoView();
    list.focus({ preventScroll: true });
  };

  // What the address asks for and this page lacks is left at its default.
  const follow = () => {
    const hasView = location.hash.startsWith(VIEW);
    const view = new URLSearchParams(hasView ? location.hash.slice(VIEW.length) : "");
    const choose = (select) => (select.selectedIndex = Math.max(0, [...select.options].findIndex(({ value }) => value === view.get(select.name))));
    choose(corpus);
    offerChoices();
    [system, show, against, text, side].forEach(choose);
    [search.value, differ.checked, page] = [view.get("search") ?? "", view.has("differ"), parseInt(view.get("page")) || 1];
    draw();
    if (hasView) goToList(filters);
  };

  filters.addEventListener("submit", (event) => event.preventDefault());
  filters.addEventListener("input", ({ target }) => {
    if (target === corpus) offerChoices();
    turnTo(1);
  });
  for (const pager of pagers) {
    [-1, 1].forEach((step, number) =>
      pager.children[number].addEventListener("click", () => {
        turnTo(page + step);
        if (pager !== pagers[0]) goToList(pagers[0]);
      }),
    );
  }
  // A link to another part of the page leaves the view as it is.
  addEventListener("hashchange", () => {
    if (location.hash.startsWith(VIEW)) follow();
    else if (location.hash === "#sentences") turnTo(page);
  });
  // A link to the view that is open changes no address.
  addEventListener("click", ({ target }) => {
    if (location.hash.startsWith(VIEW) && target.closest("a")?.hash === location.hash) follow();
  });
  follow();
}
