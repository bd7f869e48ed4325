// The sentence browser. Corpus text reaches the page as text nodes only.
if (document.getElementById("filters")) {
  const samples = JSON.parse(document.getElementById("sentences-data").textContent);
  const filters = document.getElementById("filters");
  const { corpus, first: one, second: other, text, tag, search, differ } = filters.elements;
  const [list, gaps] = ["sentence-list", "gaps"].map((id) => document.getElementById(id));
  const pagers = [...document.querySelectorAll(".pager")];
  const [PAGE, MOST_GAPS] = [5, 5];
  const HUES = { pronoun: 210, polite: 280, familiar: 30, "repeated word": 140, "verb form": 340 };
  // Chinese and Japanese have no spaces, so there each character counts as a word.
  const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
  const LETTER = String.raw`[[\p{L}\p{M}\p{N}]--${UNSPACED}]`;
  const WORD = new RegExp(`${UNSPACED}|${LETTER}+`, "gv");
  let start = 0;

  const sample = () => samples[corpus.selectedIndex];
  const plain = (pieces) => pieces.map(([part]) => part.normalize()).join("");
  const range = (match, name) => [match.index, match.index + match[0].length, name];

  // Whole words, unless a star stands for the rest of one.
  const pattern = (query) => {
    const parts = query.normalize().trim().split("*");
    const body = parts.map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&")).join(`${LETTER}*`);
    const edge = `(?:(?<!${LETTER})|(?!${LETTER}))`;
    return parts.some(Boolean) ? new RegExp(edge + body + edge, "giv") : null;
  };

  const wordsLacking = (pieces, rival) => {
    const known = new Set(plain(rival).toLowerCase().match(WORD));
    const words = [...plain(pieces).matchAll(WORD)];
    return words.filter(([word]) => !known.has(word.toLowerCase())).map((word) => range(word, "u"));
  };

  // Each piece in its mark, and within it each range in the element that the range names.
  const drawn = (pieces, ranges) => {
    let end = 0;
    return pieces.flatMap(([raw, owner]) => {
      const [part, from] = [raw.normalize(), end];
      end += part.length;
      const inside = ranges.flatMap(([a, b]) => [a, b]).filter((cut) => from < cut && cut < end);
      const cuts = [...new Set([from, ...inside, end])].sort((a, b) => a - b);
      const nodes = cuts.slice(1).map((to, n) =>
        ranges
          .filter(([a, b]) => a <= cuts[n] && to <= b)
          .reduce((inner, [, , name]) => element(name, {}, inner), part.slice(cuts[n] - from, to - from)),
      );
      if (!owner) return nodes;
      const mark = element("mark", { title: owner in HUES ? owner : `cluster ${owner}` }, ...nodes);
      if (!(owner in HUES)) mark.dataset.cluster = owner;
      mark.style.setProperty("--hue", HUES[owner] ?? (owner * 137.5 + 70) % 360);
      return mark;
    });
  };

  const card = (row, chosen, wanted) => {
    const { src, tgt, systems, documents } = sample();
    const entry = (label, className, lang, pieces, rival) => {
      const hits = wanted ? [...plain(pieces).matchAll(wanted)].map((hit) => range(hit, "strong")) : [];
      const nodes = drawn(pieces, [...hits, ...(rival ? wordsLacking(pieces, rival) : [])]);
      const shown = pieces.length || className === "output";
      return shown ? [element("dt", {}, label), element("dd", { className, lang, dir: "auto" }, ...nodes)] : [];
    };
    const outputs = chosen.flatMap((number, place) => {
      const rival = one.value && other.value ? row.outputs[chosen.at(place - 1)] : row.reference;
      const name = element("span", { className: "system" }, systems[number].name);
      name.style.setProperty("--colour", systems[number].colour);
      return entry(name, "output", tgt, row.outputs[number], rival);
    });
    const entries = element(
      "dl",
      {},
      ...entry("Before", "context", src, row.before),
      ...entry("Source", "source", src, row.source),
      ...entry("After", "context", src, row.after),
      ...entry("Reference", "reference", tgt, row.reference),
      ...outputs,
    );
    const place = `Line ${row.number} · document ${documents[row.document].name}`;
    return element("article", { className: "sentence" }, element("div", { className: "faint" }, place), entries);
  };

  // The documents where the chosen two differ most, or else the first two.
  const showGaps = (chosen) => {
    const { systems, documents } = sample();
    const [a, b] = new Set([...chosen, ...systems.keys()]);
    gaps.hidden = b === undefined;
    if (gaps.hidden) return;
    const gap = (number) => Math.abs(documents[number].chrf[a] - documents[number].chrf[b]);
    const widest = [...documents.keys()].sort((x, y) => gap(y) - gap(x)).slice(0, MOST_GAPS);
    const heads = ["Documents that differ most", "Lines", ...[a, b].map((n) => `chrF of ${systems[n].name}`)];
    gaps.querySelector("thead tr").replaceChildren(...heads.map((head) => element("th", {}, head)));
    const rows = widest.map((number) => {
      const { name, lines, chrf } = documents[number];
      const open = element("button", { type: "button", className: "link" }, name);
      open.addEventListener("click", () => {
        [one.value, other.value, text.value, tag.value, search.value] = [a, b, number, "", ""];
        show(0);
        list.focus();
      });
      const figures = [lines, chrf[a].toFixed(1), chrf[b].toFixed(1)].map((each) => element("td", {}, each));
      return element("tr", {}, element("th", { scope: "row" }, open), ...figures);
    });
    gaps.querySelector("tbody").replaceChildren(...rows);
  };

  const save = () => remember({ start, filters: Object.fromEntries(new FormData(filters)) });

  const show = (from) => {
    const { rows: all, systems, total } = sample();
    const picked = [...new Set([one.value, other.value].filter(Boolean).map(Number))];
    const chosen = picked.length ? picked : [...systems.keys()];
    const wanted = pattern(search.value);
    const rows = all.filter((row) => {
      const outputs = chosen.map((number) => row.outputs[number]);
      const texts = [row.before, row.source, row.after, row.reference, ...outputs];
      return (
        (!text.value || row.document === Number(text.value)) &&
        (!tag.value || texts.flat().some(([, owner]) => owner === tag.value)) &&
        (!differ.checked || new Set(outputs.map(plain)).size > 1) &&
        (!wanted || texts.some((pieces) => plain(pieces).search(wanted) >= 0))
      );
    });
    start = Math.max(0, Math.min(from, Math.floor((rows.length - 1) / PAGE) * PAGE));
    const end = Math.min(start + PAGE, rows.length);
    list.replaceChildren(...rows.slice(start, end).map((row) => card(row, chosen, wanted)));
    const found = rows.length ? `${start + 1}–${end} of ${rows.length}` : "No line matches";
    const limit = all.length < total ? `. This page holds the first ${all.length} of ${total} lines.` : "";
    for (const [previous, next, status] of pagers.map((pager) => pager.children)) {
      // A disabled button would lose the keyboard's place.
      [previous.ariaDisabled, next.ariaDisabled] = [start === 0, end === rows.length];
      status.textContent = found + limit;
    }
    showGaps(chosen);
    save();
  };

  const offerChoices = () => {
    const offer = (select, options) => select.replaceChildren(select.options[0], ...options);
    const numbered = (named) => named.map(({ name }, number) => new Option(name, number));
    const { systems, documents, rows } = sample();
    const tags = new Set(rows.flatMap((row) => [row.reference, ...row.outputs].flat()).map(([, owner]) => owner));
    for (const select of [one, other]) offer(select, numbered(systems));
    offer(text, numbered(documents));
    offer(tag, Object.keys(HUES).filter((name) => tags.has(name)).map((name) => new Option(name)));
    for (const select of [one, other, text, tag]) select.value = "";
  };

  filters.addEventListener("submit", (event) => event.preventDefault());
  filters.addEventListener("input", ({ target }) => {
    if (target === corpus) offerChoices();
    show(0);
  });
  for (const pager of pagers) {
    [-PAGE, PAGE].forEach((step, number) =>
      pager.children[number].addEventListener("click", () => {
        show(start + step);
        if (pager !== pagers[0]) list.focus();
      }),
    );
  }
  addEventListener("hashchange", save);
  document.getElementById("tags").append(...Object.keys(HUES).flatMap((name) => [", ", ...drawn([[name, name]], [])]).slice(1));

  const saved = history.state?.filters ?? {};
  corpus.value = saved.corpus ?? corpus.value;
  offerChoices();
  for (const control of [one, other, text, tag, search]) control.value = saved[control.name] ?? "";
  differ.checked = "differ" in saved;
  show(history.state?.start ?? 0);
}
