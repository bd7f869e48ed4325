// The sentence browser. Corpus text reaches the page as text nodes only.
{
  const samples = JSON.parse(document.getElementById("sentences-data").textContent);
  const [corpus, search, differ, status, list, previous, next] = [
    "sentence-corpus", "search", "differ", "status", "sentence-list", "previous", "next",
  ].map((id) => document.getElementById(id));
  const PAGE = 5;
  // Chinese and Japanese have no spaces, so there each character counts as a word.
  const WORD = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[[\p{L}\p{M}\p{N}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]+)/v;
  let first = 0;

  const element = (name, properties, ...children) => {
    const node = Object.assign(document.createElement(name), properties);
    node.append(...children);
    return node;
  };

  const folded = (text) => text.normalize("NFKC").toLowerCase();

  const coloured = (pieces) =>
    pieces.map(([text, cluster]) => {
      if (!cluster) return text;
      const mark = element("mark", {}, text);
      mark.dataset.cluster = cluster;
      mark.style.setProperty("--hue", (cluster * 137.5 + 70) % 360);
      return mark;
    });

  // Splitting on a group leaves the words at the odd places.
  const underlined = (translation, reference) => {
    const known = new Set(reference.split(WORD).map(folded));
    return translation
      .split(WORD)
      .map((part, place) => (place % 2 && !known.has(folded(part)) ? element("u", {}, part) : part));
  };

  const card = (sample, row) => {
    const entry = (label, className, lang, children) =>
      children.length || className !== "context"
        ? [element("dt", {}, label), element("dd", { className, lang, dir: "auto" }, ...children)]
        : [];
    const outputs = sample.systems.flatMap((system, number) =>
      entry(system, "output", sample.tgt, underlined(row.outputs[number], row.reference)),
    );
    const entries = element(
      "dl",
      {},
      ...entry("Context before", "context", sample.src, coloured(row.before)),
      ...entry("Source", "source", sample.src, coloured(row.source)),
      ...entry("Context after", "context", sample.src, coloured(row.after)),
      ...entry("Reference", "reference", sample.tgt, [row.reference]),
      ...outputs,
    );
    const place = element("div", { className: "faint" }, `Sentence ${row.number} · document ${row.document}`);
    return element("article", { className: "sentence" }, place, entries);
  };

  const show = (from) => {
    const sample = samples[corpus.selectedIndex];
    const wanted = folded(search.value.trim());
    const texts = (row) => [row.source.map(([text]) => text).join(""), row.reference, ...row.outputs];
    const rows = sample.rows.filter(
      (row) =>
        (!differ.checked || new Set(row.outputs).size > 1) &&
        texts(row).some((text) => folded(text).includes(wanted)),
    );
    first = from;
    const last = Math.min(first + PAGE, rows.length);
    list.replaceChildren(...rows.slice(first, last).map((row) => card(sample, row)));
    const found = rows.length ? `${first + 1}–${last} of ${rows.length}` : "No sentence matches";
    const limit = `. This page holds the first ${sample.rows.length} of ${sample.total} test sentences.`;
    status.textContent = sample.rows.length < sample.total ? found + limit : found;
    previous.disabled = first === 0;
    next.disabled = last === rows.length;
  };

  if (list) {
    for (const control of [corpus, search, differ]) control.addEventListener("input", () => show(0));
    previous.addEventListener("click", () => show(first - PAGE));
    next.addEventListener("click", () => show(first + PAGE));
    show(0);
  }
}
