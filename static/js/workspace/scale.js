/** A question with its labelled scale. */

import { el } from "./dom.js";

/** @typedef {import("./types").Question} Question */

/** Whether each point has a digit key; on a scale up to 10, that of 10 is 0. @param {Question} question */
export const isKeyed = ({ low, high }) => (low >= 0 && high <= 9) || (low >= 1 && high === 10);

/** @type {(question: Question, digit: string) => number | undefined} */
export function valueOfKey(question, digit) {
  const value = digit === "0" && question.high === 10 ? 10 : Number(digit);
  return isKeyed(question) && question.low <= value && value <= question.high ? value : undefined;
}

/** @type {(question: Question, value: number) => string} */
function labelOf({ low, high, labels }, value) {
  if (labels.length === high - low + 1) return labels[value - low] ?? "";
  return (value === low ? labels[0] : value === high ? labels.at(-1) : "") ?? "";
}

/** @type {(question: Question, value: number | null | undefined) => string} */
export const answerInWords = (question, value) =>
  typeof value === "number" ? `${value} ${labelOf(question, value)}`.trim() : "";

/** @type {(questions: Question[], key: string, value: number | null) => [string, string]} */
export function describeAnswer(questions, key, value) {
  const question = questions.find(({ metric }) => key === `answer:${metric}`);
  return question ? [question.title, answerInWords(question, value)] : [key, String(value ?? "")];
}

/**
 * @param {Question} question
 * @param {number | null | undefined} value
 * @param {(value: number) => unknown} answer
 */
export function scale(question, value, answer) {
  const control = isKeyed(question) ? points(question, value, answer) : slider(question, value ?? undefined, answer);
  const asked = [el("h2", { dir: "auto" }, question.title), el("p", { dir: "auto" }, question.text)];
  return el("div", { className: "question", role: "group", "aria-label": question.title }, ...asked, control);
}

/** @type {(question: Question, chosen: unknown, answer: (value: number) => unknown) => HTMLElement} */
function points(question, chosen, answer) {
  const values = Array.from({ length: question.high - question.low + 1 }, (_, index) => question.low + index);
  const buttons = values.map((value) =>
    el(
      "button",
      // The second click of a double click would land on the next question.
      {
        ariaPressed: String(value === chosen),
        onclick: (/** @type {MouseEvent} */ e) => e.detail < 2 && answer(value),
      },
      el("kbd", {}, String(value)),
      " ",
      labelOf(question, value),
    ),
  );
  return el("div", { className: "points" }, ...buttons);
}

/** @type {(question: Question, value: number | undefined, answer: (value: number) => unknown) => HTMLElement} */
function slider(question, value, answer) {
  const { low, high, title } = question;
  const limits = { min: low, max: high, step: 1 };
  const number = el("input", { type: "number", ...limits, value: value ?? "", required: true, "aria-label": title });
  const range = el("input", { type: "range", ...limits, value: value ?? (low + high) / 2, "aria-label": title });
  range.oninput = () => (number.value = range.value);
  number.oninput = () => (range.value = number.value);
  const ends = [low, high].map((end) => el("span", { className: "hint" }, answerInWords(question, end)));
  const confirm = el("button", {}, "Answer ", el("kbd", {}, "Enter"));
  const rows = [el("div", { className: "row apart" }, ...ends), el("div", { className: "row" }, number, confirm)];
  const form = el("form", { className: "slider" }, range, ...rows);
  form.onsubmit = (event) => {
    event.preventDefault();
    answer(number.valueAsNumber);
  };
  return form;
}
