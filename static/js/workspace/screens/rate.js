/** Rating: one question at a time, one key for each answer, and then straight to the next summary. */

import { el, fill, part } from "../dom.js";
import { answerInWords, describeAnswer, isKeyed, scale, valueOfKey } from "../scale.js";

/** @typedef {import("../types").Question} Question */

/** @type {import("../types").Kind["describe"]} */
export const describe = (key, value, { questions }) => describeAnswer(questions, key, value);

/** @type {import("../types").Kind["mount"]} */
export function mount(root, draft, desk) {
  /** @type {{text: string, questions: Question[]}} */
  const { text, questions } = draft.context;
  /** @type {(question: Question) => string} */
  const keyOf = ({ metric }) => `answer:${metric}`;
  const unanswered = (entries = draft.entries) => questions.filter((question) => !(keyOf(question) in entries));
  const revising = !unanswered().length;
  /** The question that the assessor turned to; else the first open one is asked. @type {Question | undefined} */
  let turnedTo = revising ? questions[0] : undefined;
  const asked = () => turnedTo ?? unanswered().at(0);
  fill(part(root, "text"), text.trim() || el("span", { className: "muted" }, "This summary has no text."));

  /** @param {number | undefined} value */
  function answer(value) {
    const question = asked();
    if (!question || value === undefined) return;
    const entries = { [keyOf(question)]: value };
    const last = unanswered().length === 1 && unanswered()[0] === question;
    if (draft.item.locked) return desk.warn(draft.item.locked);
    turnedTo = unanswered().length ? undefined : questions[questions.indexOf(question) + 1];
    if (last) return desk.finish(entries);
    draft.change(entries);
    render();
  }

  /** @param {Question | undefined} question */
  function turnTo(question) {
    turnedTo = question ?? asked();
    render();
  }

  /** @param {Question} question */
  function summaryOf(question) {
    const given = answerInWords(question, draft.entries[keyOf(question)]);
    const state = el(given ? "strong" : "span", {}, given || "not rated yet");
    return el("button", { className: "answered", onclick: () => turnTo(question) }, question.title, " ", state);
  }

  function render() {
    const current = asked();
    desk.blind(Boolean(current?.blind));
    const blocks = questions.map((question) =>
      question === current ? scale(question, draft.entries[keyOf(question)], answer) : summaryOf(question),
    );
    fill(part(root, "questions"), ...blocks);
    if (draft.item.locked) desk.say("");
    else if (!current) desk.say("All is rated. Choose a question to change its answer, or press Enter to go on.");
    else if (!isKeyed(current)) desk.say(`Type a number from ${current.low} to ${current.high}, then Enter.`);
    else desk.say(`Press the number of your answer${current.high === 10 ? " (0 for 10)" : ""}.`);
    if (!document.querySelector("dialog[open]")) focus();
  }

  function focus() {
    const number = root.querySelector("input[type=number]");
    if (!(number instanceof HTMLInputElement)) return part(root, "page").focus();
    number.focus();
    number.select();
  }

  function finishTyped() {
    const number = root.querySelector("input[type=number]");
    const question = asked();
    if (!(number instanceof HTMLInputElement) || !number.value || !question) return desk.finish();
    if (!number.reportValidity()) return;
    const entries = { [keyOf(question)]: number.valueAsNumber };
    if (unanswered({ ...draft.entries, ...entries }).length) answer(number.valueAsNumber);
    else desk.finish(draft.entries[keyOf(question)] === number.valueAsNumber ? {} : entries);
  }

  /** @param {number} by */
  function step(by) {
    const current = asked();
    turnTo(questions[(current ? questions.indexOf(current) : questions.length) + by]);
  }

  return {
    render,
    focus,
    problems: (entries) => unanswered(entries).map(({ title }) => `${title} is not rated.`),
    commands: [
      // A number that is typed but not yet entered is what the assessor means to finish with.
      { name: "finish", keys: ["Ctrl+Enter"], anywhere: true, run: finishTyped },
      {
        printed: "0–9",
        does: "Answer; the last answer finishes the item",
        matches: (key) => /^\d$/.test(key),
        run: (key) => answer(valueOfKey(asked() ?? questions[0], key)),
      },
      { keys: ["ArrowLeft", "Backspace"], printed: "←", does: "Previous question", run: () => step(-1) },
      { keys: ["ArrowRight"], printed: "→", does: "Next question", run: () => step(1) },
      { keys: ["Enter"], does: "Go on, once all is rated", run: () => desk.finish() },
    ],
  };
}
