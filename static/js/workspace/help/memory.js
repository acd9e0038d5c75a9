/** What the assessor made of an item's suggestions. It is no part of the judgment, and is stored apart. */

import * as outbox from "../outbox.js";
import { itemAddress } from "../server.js";

/** @typedef {import("../types").Rejection} Rejection */

/** @type {(proposal: {uid: number, sentence: number}) => string} */
export const idOf = ({ uid, sentence }) => `${uid}:${sentence}`;

/** @type {Map<string, Memory>} */
const memories = new Map();

class Memory {
  /** For each SCU that the check asked about, whether it was marked then. @type {Map<number, boolean>} */
  queried = new Map();
  /** The proposals that are on record. @type {Set<string>} */
  recorded = new Set();
  /** Also those that were taken back, which an older offer must not bring again. @type {Map<string, Rejection>} */
  rejections = new Map();

  /** @param {string} id */
  constructor(id) {
    this.address = itemAddress(id, "rejections/");
    this.learn(outbox.asides(this.address).reverse());
  }

  /** What this page knows already is newer. @param {Rejection[]} rejections */
  learn(rejections) {
    for (const each of rejections) {
      if (!this.rejections.has(idOf(each))) this.rejections.set(idOf(each), each);
      if (each.recorded) this.recorded.add(idOf(each));
    }
  }

  get rejected() {
    return [...this.rejections.values()].filter(({ rejected }) => rejected);
  }

  /** @type {(proposal: import("../types").Offered, rejected: boolean) => void} */
  set({ uid, sentence, source }, rejected) {
    const rejection = { uid, sentence, source, rejected, recorded: this.recorded.has(idOf({ uid, sentence })) };
    this.rejections.set(idOf(rejection), rejection);
    outbox.addAside(this.address, rejection);
  }

  /** @param {import("../types").Offered} proposal */
  record(proposal) {
    this.recorded.add(idOf(proposal));
    if (this.rejections.get(idOf(proposal))?.rejected) this.set(proposal, true);
  }
}

/** @param {import("../types").Item} item */
export function memoryOf({ id }) {
  const memory = memories.get(id) ?? new Memory(id);
  memories.set(id, memory);
  return memory;
}
