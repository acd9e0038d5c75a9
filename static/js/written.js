/**
 * Shows text as it was written: with its indents and line breaks, and each paragraph running its own way.
 *
 * No character is added, changed or left out, so offsets in the page are offsets in the text.
 */

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
/** Such text often holds Latin names, so it need not be the majority. */
const RIGHT_TO_LEFT_SHARE = 0.4;
const LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;
const LIST_MARK = /^\s*(?:[-*+•–◦]|\d{1,3}[.)]|[a-z]\))\s+/;
const WRAPPED = { narrowest: 55, widest: 130, filled: 0.85 };

/**
 * By its words. Browsers go by the first letter, which may belong to a label such as "BBC:".
 * @param {string} text
 * @returns {"ltr" | "rtl" | undefined} Undefined if it has no letter.
 */
export function directionOf(text) {
  if (!RIGHT_TO_LEFT.test(text)) return /\p{L}/u.test(text) ? "ltr" : undefined;
  const words = text.match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  return words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= words.length * RIGHT_TO_LEFT_SHARE ? "rtl" : "ltr";
}

/**
 * News is often wrapped at a fixed width. There, a line that only ran out of room goes on in the next.
 * @param {string[]} lines
 */
function goingOn(lines) {
  const lengths = lines.map((line) => line.trimEnd().length);
  const width = lengths.filter(Boolean).sort((one, other) => one - other).at(-1 - Math.floor(lines.length / 10)) ?? 0;
  const full = lines.map((_, index) => {
    const next = lines[index + 1] ?? "";
    const word = /^\S+/.exec(next)?.[0];
    return Boolean(word) && !LIST_MARK.test(next) && lengths[index] + 1 + (word?.length ?? 0) > width * WRAPPED.filled;
  });
  // Sentences or headlines of one length can fill their lines too, but do not run over them.
  const runOver = lines.filter((line, at) => full[at] && /^\p{Ll}/u.test(lines[at + 1]) && !/[.!?:]\s*$/.test(line));
  const evident = 3 * runOver.length >= full.filter(Boolean).length;
  return evident && width >= WRAPPED.narrowest && width <= WRAPPED.widest ? full : [];
}

/** @param {string} text */
function paragraphsOf(text) {
  const lines = text.match(LINE) ?? [];
  const goesOn = goingOn(lines);
  /** @type {string[][]} */
  const paragraphs = [];
  lines.forEach((line, index) => (goesOn[index - 1] ? paragraphs.at(-1)?.push(line) : paragraphs.push([line])));
  return paragraphs;
}

/**
 * @param {HTMLElement} element
 * @param {(string | Node)[]} pieces The text, in order. An element among them holds only text.
 */
export function write(element, pieces) {
  const texts = pieces.map((piece) => (typeof piece === "string" ? piece : (piece.textContent ?? "")));
  const whole = texts.join("");
  const blocks = document.createDocumentFragment();
  let [place, used] = [0, 0];
  let direction = (element.dir = directionOf(whole) ?? "ltr");
  for (const lines of paragraphsOf(whole)) {
    const text = lines.join("");
    const block = blocks.appendChild(document.createElement("span"));
    block.dir = direction = directionOf(text) ?? direction;
    block.className = "paragraph";
    block.classList.toggle("wrapped", lines.length > 1);
    block.classList.toggle("listed", LIST_MARK.test(text));
    const indent = /^[ \t]*/.exec(text)?.[0].replaceAll("\t", "    ").length;
    if (indent) block.style.setProperty("--indent", String(indent));
    for (let left = text.length; left > 0; ) {
      const [piece, part] = [pieces[place], texts[place].slice(used, used + left)];
      if (piece instanceof HTMLElement) {
        const copy = /** @type {HTMLElement} */ (block.appendChild(piece.cloneNode()));
        if (used) delete copy.dataset.tags;
        copy.append(part);
      } else {
        block.append(part);
      }
      left -= part.length;
      used += part.length;
      if (used === texts[place].length) [place, used] = [place + 1, 0];
    }
  }
  element.replaceChildren(blocks);
}
