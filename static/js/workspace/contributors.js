/** Contributors: the words, in one or several parts, with which one text expresses an SCU. */

import { ask, button, el } from "./dom.js";
import { editComment } from "./fields.js";
import { union, wording } from "./spans.js";

/** @typedef {import("./types").Contributor} Contributor */
/** @typedef {import("./types").Action} Action */

/** @type {(contributor: Contributor) => number} */
export const modelOf = ({ parts }) => parts[0].model;

/** @type {(one: string, other: string) => string} */
export const bothComments = (one, other) => [...new Set([one, other])].filter(Boolean).join("\n");

/** @type {(one: Contributor, other: Contributor) => Contributor} */
export function joined(one, other) {
  const parts = union([...one.parts, ...other.parts]);
  // A few imported contributors reach into a second model; the first part says whose they are.
  parts.sort((a, b) => Number(a.model !== modelOf(one)) - Number(b.model !== modelOf(one)));
  return { parts, comment: bothComments(one.comment, other.comment) };
}

/**
 * A contributor's words as a button that offers what can be done with it.
 * @param {Contributor} contributor
 * @param {object} how
 * @param {import("./spans.js").Passage[]} how.passages
 * @param {string} how.name
 * @param {boolean} how.locked
 * @param {(changed: Contributor | null, options?: import("./draft.js").Options) => unknown} how.replace
 * @param {() => Action[]} how.actions Those that the screen adds.
 */
export function contributorRow(contributor, { passages, name, locked, replace, actions }) {
  const { parts, comment } = contributor;
  const words = wording(contributor, passages);
  const remove = { label: "Remove", run: () => replace(null) };
  const annotate = () =>
    editComment("Comment", words, comment, (text, options) => replace({ parts, comment: text }, options));
  const trims = parts.map((part) => ({
    label: `Remove the part “${wording({ parts: [part] }, passages)}”`,
    run: () => replace({ parts: parts.filter((other) => other !== part), comment }),
  }));
  const offer = async () => {
    const all = [...actions(), { label: "Comment", run: annotate }, ...(parts.length > 1 ? trims : []), remove];
    const answers = all.map(({ label, run }) => ({ label, value: run, className: "choice" }));
    (await ask(name || "Marked words", [el("p", { className: "reading", dir: "auto" }, words)], answers))?.();
  };
  const text = [name && el("b", {}, `${name} `), el("bdi", {}, words), comment && el("i", {}, ` Comment: ${comment}`)];
  if (locked) return el("p", { className: "contributor" }, el("span", {}, ...text));
  return el(
    "p",
    { className: "contributor" },
    el("button", { className: "words", title: "Change this contributor", onclick: offer }, el("span", {}, ...text)),
    Object.assign(button({ ...remove, label: "×" }, "quiet"), { ariaLabel: `Remove “${words}”`, title: "Remove" }),
  );
}
