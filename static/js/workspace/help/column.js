/** A short list of suggestions under a heading, each with its key. */

import { el, fill, part } from "../dom.js";

/**
 * @typedef {object} Row
 * @property {string} key
 * @property {string} label
 * @property {string} [verb] What its key does, if not take it.
 * @property {string} [quote] For those who cannot see the words light up.
 * @property {"" | "taken" | "rejected"} [state]
 * @property {() => unknown} run
 * @property {(pointed: boolean) => unknown} [point]
 */

export const DIGITS = ["1", "2", "3", "4", "5"];

export class Column {
  /** @type {Row[]} */
  rows = [];
  #drawn = "";

  /**
   * @param {HTMLElement} root
   * @param {() => void} leave Takes the focus when the button that has it goes.
   */
  constructor(root, leave) {
    this.title = part(root, "title");
    this.list = part(root, "rows");
    this.leave = leave;
  }

  /** @type {(title: string, rows: Row[], empty: string) => void} */
  show(title, rows, empty) {
    this.rows = rows;
    const drawn = JSON.stringify([title, rows, empty]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    if (this.list.contains(document.activeElement)) this.leave();
    this.title.textContent = title;
    const buttons = rows.map((row, index) => this.#button(row, index));
    fill(this.list, ...buttons, !rows.length && el("p", { className: "muted" }, empty));
  }

  /** @param {string} key */
  press(key) {
    this.rows.find((row) => row.key === key)?.run();
  }

  /** @type {(row: Row, index: number) => HTMLElement} */
  #button({ key, label, verb, quote, state = "" }, index) {
    /** @param {boolean} pointed */
    const point = (pointed) => () => this.rows[index]?.point?.(pointed);
    const words = el(
      "span",
      { className: "offered" },
      el("bdi", {}, label),
      quote && el("q", { className: "visually-hidden" }, quote),
    );
    const keycap = state === "taken" ? el("b", { className: "tick" }, "✓") : key && el("kbd", {}, key);
    const control = el(
      "button",
      { type: "button", onclick: () => this.rows[index].run(), onfocus: point(true), onblur: point(false) },
      ...(verb ? [verb, keycap] : [keycap, words]),
    );
    if (verb) control.ariaDescription = label;
    const properties = {
      className: `offer ${state}`,
      title: label,
      onmouseenter: point(true),
      onmouseleave: point(false),
    };
    return el("div", properties, verb && words, verb && state === "taken" ? keycap : control);
  }
}
