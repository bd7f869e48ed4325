// Words marked in a line. Corpus text reaches the page as text nodes only.
// A range is [start, end, element, class], and counts in the line's normal form.

// Chinese and Japanese have no spaces, so there each character counts as a word.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const LETTER = String.raw`[[\p{L}\p{M}\p{N}]--${UNSPACED}]`;
const WORD = new RegExp(`${UNSPACED}|${LETTER}+`, "gv");

const joined = (pieces) => pieces.map(([part]) => part).join("");
const matches = (text, wanted) => [...text.normalize().matchAll(wanted)];
const rangeOf = (match, name) => [match.index, match.index + match[0].length, name];

// Whole words, unless a star stands for the rest of one. All apostrophes are one.
const searchPattern = (query) => {
  const parts = query.normalize().trim().split("*");
  const literal = (part) => part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/['’‘ʼ]/g, "['’‘ʼ]");
  const edge = `(?:(?<!${LETTER})|(?!${LETTER}))`;
  return parts.some(Boolean) ? new RegExp(edge + parts.map(literal).join(`${LETTER}*`) + edge, "giv") : null;
};

const wordsLacking = (text, rivals) => {
  const known = new Set(rivals.join(" ").normalize().toLowerCase().match(WORD));
  return matches(text, WORD).filter(([word]) => !known.has(word.toLowerCase())).map((word) => rangeOf(word, "u"));
};

// A case's span counts the code points of the line as it was written.
const spanRange = (text, span, className) => {
  const [start, end] = span.map((edge) => [...text].slice(0, edge).join("").normalize().length);
  return [start, end, "mark", className];
};

// Each piece with the number of its cluster, and within it each range in its element.
const drawn = (pieces, ranges) => {
  let end = 0;
  return pieces.flatMap(([raw, cluster]) => {
    const [part, from] = [raw.normalize(), end];
    end += part.length;
    const inside = ranges.flatMap(([a, b]) => [a, b]).filter((cut) => from < cut && cut < end);
    const cuts = [...new Set([from, ...inside, end])].sort((a, b) => a - b);
    const nodes = cuts.slice(1).map((to, n) =>
      ranges
        .filter(([a, b]) => a <= cuts[n] && to <= b)
        .reduce((inner, [, , name, className = ""]) => element(name, { className }, inner), part.slice(cuts[n] - from, to - from)),
    );
    if (!cluster) return nodes;
    const mention = element("span", {}, ...nodes);
    mention.dataset.cluster = cluster;
    return mention;
  });
};
