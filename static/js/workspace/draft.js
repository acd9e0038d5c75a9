/** A judgment as the assessor has it: what is stored, with the changes that wait on top. */

import { tick } from "./activity.js";
import { applied, differing, inWords } from "./entries.js";
import * as outbox from "./outbox.js";
import { start } from "./server.js";

/** @typedef {import("./types").Entries} Entries */
/**
 * @typedef {object} Options
 * @property {boolean} [finish]
 * @property {boolean} [typing] Keystrokes that follow closely become one change, and one step of undo.
 * @property {import("./types").Shown[]} [shown] The suggestions that were in view.
 */

const TYPING_MS = 1200;
const TYPING_STEP_MS = 4000;

export class Draft {
  /** Active time that no change has carried yet. */
  seconds = 0;
  /** Every key that it has held on this page, also those since removed. @type {Set<string>} */
  everHeld = new Set();
  /** @type {Entries[]} */
  undos = [];
  /** @type {Entries[]} */
  redos = [];
  onChange = () => {};
  onRefusal = () => {};
  /** The key of its latest change. */
  last = "";
  #typed = { keys: "", since: 0 };

  /**
   * @param {import("./types").Item} item
   * @param {import("./types").Kind} kind
   */
  constructor(item, kind) {
    this.item = item;
    this.kind = kind;
    this.entries = item.entries;
    this.revision = item.revision;
    this.status = item.status;
    const waiting = outbox.all().findLast((change) => change.item === item.id);
    for (const change of outbox.lineage(waiting?.key ?? "")) this.#take(change);
  }

  get context() {
    return this.item.context;
  }

  get title() {
    const { kind, heading, blind, place } = this.item;
    return `${start.titles[kind]} (${blind ? place.join(" of ") : heading})`;
  }

  get pending() {
    return outbox.get(this.last) !== undefined;
  }

  /** The change that must be decided on before there can be another. */
  get stuck() {
    return outbox.lineage(this.last).find((change) => change.stuck);
  }

  /**
   * @param {Entries} wanted
   * @param {Options} [options]
   * @returns {boolean} Whether it was allowed.
   */
  change(wanted, options = {}) {
    const changed = differing(this.entries, wanted);
    const keys = Object.keys(changed).join();
    if (!this.#allows(wanted)) return false;
    if (!keys && !options.finish) return true;
    const goesOn = Boolean(options.typing) && keys === this.#typed.keys;
    if (keys && !(goesOn && Date.now() - this.#typed.since < TYPING_STEP_MS)) {
      this.undos.push(this.#inverse(changed));
      this.redos = [];
      this.#typed.since = Date.now();
    }
    this.#typed.keys = options.typing ? keys : "";
    this.#post(changed, options, goesOn);
    return true;
  }

  undo() {
    this.#step(this.undos, this.redos);
  }

  redo() {
    this.#step(this.redos, this.undos);
  }

  /** @type {(from: Entries[], to: Entries[]) => void} */
  #step(from, to) {
    const changed = from.at(-1);
    if (!changed || !this.#allows(changed)) return;
    from.pop();
    to.push(this.#inverse(changed));
    this.#typed.keys = "";
    this.#post(changed, {}, false);
  }

  /** @param {Entries} changed */
  #inverse(changed) {
    return Object.fromEntries(Object.keys(changed).map((key) => [key, this.entries[key] ?? null]));
  }

  /** @param {Entries} changed */
  #allows(changed) {
    const onlyFlag = this.item.own && Object.keys(changed).join() === "flag";
    const allowed = (!this.item.locked || onlyFlag) && !this.stuck;
    if (!allowed) this.onRefusal();
    return allowed;
  }

  /** @type {(entries: Entries, options: Options, replacing: boolean) => void} */
  #post(entries, { finish = false, typing = false, shown = [] }, replacing) {
    const previous = replacing ? outbox.get(this.last) : undefined;
    // Only a change that no tab can have begun to send may be replaced.
    const old = previous && (previous.due > Date.now() + 100 || outbox.get(previous.after)) ? previous : undefined;
    tick();
    const seconds = Math.min(86_400, this.seconds + (old?.body.seconds ?? 0));
    this.seconds = 0;
    const words = Object.keys(entries).map((key) => [key, inWords(this.kind, key, entries[key], this.context)]);
    /** @param {string} key */
    const isNew = (key) => !(key === "flag" || this.everHeld.has(key) || key in this.item.entries);
    const change = outbox.add({
      item: this.item.id,
      after: old ? old.after : this.last,
      due: old?.due ?? (typing ? Date.now() + TYPING_MS : 0),
      body: { base: old?.body.base ?? this.revision, edition: this.item.edition, entries, finish, seconds, shown },
      fresh: [...(old?.fresh ?? []), ...Object.keys(entries).filter(isNew)],
      title: this.title,
      words: Object.fromEntries(words),
    });
    if (old) outbox.remove(old.key);
    this.#take(change);
    this.onChange();
  }

  /** @param {import("./types").Change} change */
  #take({ key, body }) {
    this.entries = applied(this.entries, body.entries);
    for (const held of Object.keys(body.entries)) this.everHeld.add(held);
    this.revision = body.base + 1;
    this.last = key;
  }
}
