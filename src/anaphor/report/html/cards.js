// One line as a card: its source and translations, under the earlier lines that hold its cues.
// `marked` has the cases to mark in each system's text, and then in the reference.
const card = ({ rows, systems, documents, src, tgt }, line, { shown, paired, marked, wanted, side }) => {
  const cases = marked.flat();
  const cueLines = [...new Set(cases.map(({ cue }) => cue?.line ?? line))].filter((at) => at !== line).sort((a, b) => a - b);
  const entry = (label, className, lang, pieces, ranges = [], ...more) => [
    element("dt", {}, label),
    element("dd", { className, lang, dir: "auto" }, ...drawn(pieces, ranges), ...more),
  ];
  const context = (label, pieces) => (joined(pieces) ? entry(label, "context", src, pieces) : []);
  const systemName = (number) => {
    const name = element("span", { className: "system" }, systems[number].name);
    name.style.setProperty("--colour", systems[number].colour);
    return name;
  };

  // The words and cues that stand in one side of a line. Only a system's word has a verdict.
  const caseRanges = (text, some, at, key, judged) => {
    const places = some.flatMap(({ word, cue, verdict }) => [[word, judged ? verdict : "case"], [cue, "cue"]]);
    const here = places.filter(([place]) => place?.line === at && place[key]);
    const ranges = here.map(([place, className]) => spanRange(text, place[key], className));
    return ranges.filter(([start], number) => ranges.findIndex(([other]) => other === start) === number);
  };
  const hits = (text, at, name) =>
    wanted && at === line && (!side || side === name) ? matches(text, wanted).map((hit) => rangeOf(hit, "strong")) : [];

  const source = (at) => {
    const text = joined(rows[at].source);
    // Each line numbers its clusters by itself, so they would mislead beside another line.
    const pieces = cueLines.length ? [[text]] : rows[at].source;
    return text ? entry("Source", "source", src, pieces, [...hits(text, at, "source"), ...caseRanges(text, cases, at, "source")]) : [];
  };
  const reference = (text, number, at) => {
    const label = rows[at].references.length > 1 ? `Reference ${number + 1}` : "Reference";
    const words = number ? [] : caseRanges(text, marked[systems.length] ?? [], at, "target");
    return entry(label, "reference", tgt, [[text]], [...hits(text, at, "reference"), ...words]);
  };
  const output = (number, place, at) => {
    const { outputs, references, read } = rows[at];
    const [text, own] = [outputs[number], marked[number] ?? []];
    const words = caseRanges(text, own, at, "target", true);
    if (at !== line) return words.length ? entry(systemName(number), "output", tgt, [[text]], words) : [];
    const rivals = paired ? [outputs[shown.at(place - 1)]] : references;
    const lacking = rivals.length ? wordsLacking(text, rivals).filter(([a]) => !words.some(([b]) => a === b)) : [];
    const remarks = own.filter(({ remark }) => remark).map(({ remark, verdict }) => element("small", {}, remark));
    const ranges = [...hits(text, at, "translation"), ...lacking, ...words];
    const entries = entry(systemName(number), "output", tgt, [[text]], ranges, ...remarks);
    if (!read.length) return entries;
    const sides = read[number].flatMap((part, after) => (part ? `${after ? "After" : "Before"} it, the model read: ${part}` : []));
    return [...entries, element("dd", { className: "context read" }, sides.join(" ") || "The model read no context.")];
  };

  const row = rows[line];
  const cueBlock = (at) =>
    element("div", { className: "cue-line" }, element("div", { className: "faint" }, `The cue is in line ${at + 1}`),
      element("dl", {}, ...source(at), ...shown.flatMap((number, place) => output(number, place, at))));
  // Where it is known what the model read, no other context may seem to be its own.
  const hasNeighbours = !row.read.length && !cueLines.length;
  const entries = [
    ...(hasNeighbours ? context("Before", row.before) : []),
    ...source(line),
    ...(hasNeighbours ? context("After", row.after) : []),
    ...row.references.flatMap((text, number) => reference(text, number, line)),
    ...shown.flatMap((number, place) => output(number, place, line)),
  ];
  const place = element("div", { className: "faint place" }, `Line ${line + 1} · document ${documents[row.document].name}`);
  return element("article", { className: "sentence" }, ...cueLines.map(cueBlock), place, element("dl", {}, ...entries));
};
