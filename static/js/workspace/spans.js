/** Stretches of text. Offsets count code points, as the server's do; the browser counts UTF-16 units. */

import { start as page } from "./server.js";

/** @typedef {import("./types").Span} Span */

const SPACE = /\p{White_Space}/u;
const CONTENT = /[\p{L}\p{N}\p{Extended_Pictographic}]/u;

/** @type {(one: Span, other: Span) => boolean} */
export const overlap = (one, other) => one.start < other.end && other.start < one.end;

/** @type {(pair: number[]) => Span} */
export const spanOf = ([start, end]) => ({ start, end });

/**
 * In order, with those that overlap or touch made one.
 * @template {Span & {model?: number}} Kind
 * @param {Kind[]} spans
 */
export function union(spans) {
  /** @type {Kind[]} */
  const joined = [];
  for (const span of spans.toSorted((one, other) => (one.model ?? 0) - (other.model ?? 0) || one.start - other.start)) {
    const last = joined.at(-1);
    if (last && last.model === span.model && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else joined.push({ ...span });
  }
  return joined;
}

export class Passage {
  /** @type {Map<string, Span[]>} */
  #segments = new Map();
  /** @type {Span[] | undefined} */
  #words;

  /**
   * @param {string} text
   * @param {number[][]} [sentences]
   */
  constructor(text, sentences = []) {
    this.text = text;
    this.characters = [...text];
    this.length = this.characters.length;
    this.sentences = sentences.map(spanOf);
  }

  /** @param {Span} span */
  slice({ start, end }) {
    return this.characters.slice(start, end).join("");
  }

  /** @param {number} units */
  fromUtf16(units) {
    return [...this.text.slice(0, units)].length;
  }

  /** What a reader takes for single characters: an accent stays with its letter. */
  get letters() {
    return this.#split("grapheme");
  }

  get words() {
    return (this.#words ??= this.#split("word").filter((span) => CONTENT.test(this.slice(span))));
  }

  /**
   * Without the white space at its ends; undefined if that is all.
   * @param {Span} span
   */
  trim({ start, end }) {
    while (start < end && SPACE.test(this.characters[start])) start++;
    while (start < end && SPACE.test(this.characters[end - 1])) end--;
    return start < end ? { start, end } : undefined;
  }

  /**
   * Widened to whole words, or only to whole letters.
   * @param {Span} span
   * @param {boolean} exact
   */
  snap(span, exact) {
    const touched = this.#split(exact ? "grapheme" : "word").filter((piece) => overlap(piece, span));
    return touched.length ? this.trim({ start: touched[0].start, end: touched[touched.length - 1].end }) : undefined;
  }

  /**
   * The runs of words that none of these spans touches, within sentences.
   * @param {Span[]} spans
   */
  uncovered(spans) {
    const covered = new Uint8Array(this.length);
    for (const { start, end } of spans) covered.fill(1, start, end);
    /** @type {(Span & {words: number})[]} */
    const runs = [];
    let limit = -1;
    for (const word of this.words) {
      if (covered.subarray(word.start, word.end).includes(1)) {
        limit = -1;
      } else if (word.start < limit) {
        runs[runs.length - 1].end = word.end;
        runs[runs.length - 1].words++;
      } else {
        runs.push({ ...word, words: 1 });
        limit = this.sentences.find(({ end }) => end > word.start)?.end ?? this.length;
      }
    }
    return runs;
  }

  /**
   * @param {RegExp} pattern With the g flag.
   * @returns {Span[]}
   */
  search(pattern) {
    return [...this.text.matchAll(pattern)]
      .filter(([found]) => found)
      .map(({ 0: found, index }) => ({ start: this.fromUtf16(index), end: this.fromUtf16(index + found.length) }));
  }

  /** @param {"word" | "grapheme"} granularity */
  #split(granularity) {
    let spans = this.#segments.get(granularity);
    if (!spans) {
      let end = 0;
      const language = /^[a-z]{2,3}(?![a-z])/i.exec(page.language)?.[0];
      const pieces = [...new Intl.Segmenter(language, { granularity }).segment(this.text)];
      spans = pieces.map(({ segment }) => ({ start: end, end: (end += [...segment].length) }));
      this.#segments.set(granularity, spans);
    }
    return spans;
  }
}

/**
 * A contributor's words on one line.
 * @param {{parts: import("./types").Part[]}} contributor
 * @param {Passage[]} passages
 */
export const wording = ({ parts }, passages) =>
  parts
    .map((part) => passages[part.model]?.slice(part) ?? "")
    .join(" … ")
    .replace(/\s+/g, " ");

/** @type {(words: string[]) => RegExp} */
export const anyOf = (words) =>
  new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "giu");
