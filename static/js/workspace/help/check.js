/** The finishing check. It needs no request, so it is that of scoring.suggestions.check, run here. */

/** @typedef {import("../types").Span} Span */
/** @typedef {import("../types").SCU} SCU */
/** @typedef {import("../types").Offer} Offer */

/** @type {(parts: Span[], sentence: Span) => number} */
const inside = (parts, { start, end }) =>
  parts.reduce((sum, part) => sum + Math.max(0, Math.min(end, part.end) - Math.max(start, part.start)), 0);

/**
 * The SCUs that are marked in one of the sentences. A selection that slips a little way in does not count.
 * @type {(matches: SCU[], sentence: Span, sentences: Span[]) => number[]}
 */
export function markedIn(matches, sentence, sentences) {
  /** @type {(contributor: {parts: Span[]}) => boolean} */
  const here = ({ parts }) => {
    const own = inside(parts, sentence);
    return own > 0 && sentences.every((other) => 2 * own >= inside(parts, other));
  };
  return matches.filter(({ uid, contributors }) => uid && contributors.some(here)).map(({ uid }) => uid);
}

/**
 * Likely SCUs that nobody decided on, and differences from before that change a score.
 * @param {Offer} offer
 * @param {SCU[]} matches
 * @param {number[]} rejected
 */
export function check({ sentences, expected }, matches, rejected) {
  const matched = matches.map(({ uid }) => uid);
  const differences = sentences.flatMap((sentence) => {
    const { earlier } = sentence;
    if (!earlier?.same) return [];
    const onlyHere = markedIn(matches, sentence, sentences).filter((uid) => !earlier.matched.includes(uid));
    const onlyThere = earlier.credited.filter((uid) => !matched.includes(uid));
    return onlyHere.length || onlyThere.length ? [{ sentence, earlier, onlyHere, onlyThere }] : [];
  });
  const settled = [...matched, ...rejected, ...differences.flatMap(({ onlyThere }) => onlyThere)];
  return { missed: expected.filter(({ uid }) => !settled.includes(uid)), differences };
}
