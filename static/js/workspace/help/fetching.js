/** Gets suggestions. Nothing waits for them, and a failure is just their absence. */

import * as outbox from "../outbox.js";
import { AFTER_PAINT_MS, itemAddress, request, start } from "../server.js";

/** @typedef {import("../types").Item} Item */
/** @typedef {import("../types").Part} Part */
/** @typedef {import("../draft.js").Draft} Draft */

/** How long an outdated copy is held back for a fresh one: less than it takes to read a sentence. */
const FRESH_MS = 800;
const SELECTION_MS = 2000;

/** @type {{id: string, from: Draft, answer: Promise<any>} | undefined} */
let ahead;

/** @type {(item: Item) => boolean} */
export const helped = (item) => start.suggestions && item.own && !item.locked;

/** @type {(ms: number) => Promise<undefined>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @type {(item: Item, selection?: Part[]) => Promise<any>} */
export async function suggestionsFor({ id }, selection = []) {
  const { status, data } = await request(itemAddress(id, "suggestions/"), { selection });
  return status === 200 ? data : undefined;
}

/** Until the server has these changes. @param {(change: import("../types").Change) => boolean} awaited */
export async function stored(awaited) {
  while (outbox.all().some(awaited))
    await new Promise((resolve) => outbox.events.addEventListener("change", resolve, { once: true }));
}

/** @type {(item: Item, from: Draft) => void} */
export function fetchAhead(item, from) {
  if (helped(item)) ahead = { id: item.id, from, answer: suggestionsFor(item) };
}

/** The copy that was fetched ahead, or else a new one. @param {Item} item */
export async function soonest(item) {
  const early = ahead?.id === item.id ? ahead.answer : undefined;
  ahead = undefined;
  return (await early) ?? pause(AFTER_PAINT_MS).then(() => suggestionsFor(item));
}

/**
 * Suggestions that have learnt from the peer before. If they are slow, older ones come first.
 * @param {Item} item
 * @param {(offer: any) => void} deliver
 */
export async function freshest(item, deliver) {
  const early = ahead?.id === item.id ? ahead : undefined;
  if (early && (early.from.item.case !== item.case || early.from.status !== "done"))
    return deliver(await soonest(item));
  ahead = undefined;
  const fresh = pause(AFTER_PAINT_MS)
    .then(() => stored((change) => change.item !== item.id))
    .then(() => suggestionsFor(item));
  const prompt = await Promise.race([fresh, pause(FRESH_MS)]);
  if (prompt) return deliver(prompt);
  const older = early?.answer ?? suggestionsFor(item);
  const first = await Promise.race([fresh.then((offer) => offer ?? older), older]);
  deliver(first);
  const last = await fresh;
  if (last && last !== first) deliver(last);
}

/** Follows the selection. Each selection gets one answer, so a key never changes its meaning. */
export class SelectionHelp {
  /** Undefined while it is awaited. @type {{likely?: number[], similar?: Part[]} | undefined} */
  offer;
  #followed = "[]";
  #turn = 0;

  /**
   * @param {Item} item
   * @param {() => void} onAnswer
   * @param {() => Promise<void>} [ready] What the server needs to have first.
   */
  constructor(item, onAnswer, ready = async () => {}) {
    this.item = item;
    this.onAnswer = onAnswer;
    this.ready = ready;
  }

  /** @param {Part[]} selection */
  async follow(selection) {
    if (JSON.stringify(selection) === this.#followed) return;
    this.#followed = JSON.stringify(selection);
    this.offer = undefined;
    const turn = ++this.#turn;
    if (!selection.length) return;
    // A selection that the arrow keys pass over is not asked about.
    const asked = Promise.all([pause(2 * AFTER_PAINT_MS), this.ready()]).then(
      () => turn === this.#turn && suggestionsFor(this.item, selection),
    );
    const offer = await Promise.race([asked, pause(SELECTION_MS)]);
    if (turn !== this.#turn) return;
    this.offer = offer || {};
    this.onAnswer();
  }
}
