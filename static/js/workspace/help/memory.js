/** What the assessor made of an item's suggestions. It is no part of the judgment, so this browser keeps it. */

import { quietly } from "../outbox.js";
import { start } from "../server.js";

/** @typedef {import("../types").Proposal} Proposal */

const KEY = `mastaba:suggestions:${start.person}`;
const ITEMS_KEPT = 200;

/** @returns {Record<string, {rejected: [string, Proposal][], recorded: string[]}>} */
const stored = () => quietly(() => JSON.parse(localStorage.getItem(KEY) ?? "{}")) ?? {};

/** @type {Map<string, Memory>} */
const memories = new Map();

class Memory {
  /** For each SCU that the check asked about, whether it was marked then. @type {Map<number, boolean>} */
  queried = new Map();

  /** @param {string} id */
  constructor(id) {
    const { rejected = [], recorded = [] } = stored()[id] ?? {};
    this.id = id;
    this.rejected = new Map(rejected);
    /** The proposals that are on record. */
    this.recorded = new Set(recorded);
  }

  keep() {
    const others = Object.entries(stored()).filter(([id]) => id !== this.id);
    const own = { rejected: [...this.rejected], recorded: [...this.recorded] };
    const all = Object.fromEntries([...others.slice(1 - ITEMS_KEPT), [this.id, own]]);
    quietly(() => localStorage.setItem(KEY, JSON.stringify(all)));
  }
}

/** @param {import("../types").Item} item */
export function memoryOf({ id }) {
  const memory = memories.get(id) ?? new Memory(id);
  memories.set(id, memory);
  return memory;
}
