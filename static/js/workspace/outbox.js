/**
 * Changes that the server has not confirmed. Each is a record of its own in the browser's storage,
 * so that two tabs never write over each other's.
 */

import { start } from "./server.js";

/** @typedef {import("./types").Change} Change */

const PREFIX = `mastaba:outbox:${start.person}:`;
/** A tab sends its own changes; the others step in only if it has not done so by then. */
const OTHER_TAB_MS = 5000;

/** @type {Map<string, Change>} */
const changes = new Map();
/** The keys of changes that storage would not take, and that live only as long as this page. */
export const unstored = new Set();
/** `change` whenever the outbox does; `settled`, with an item's id, when a stuck change is decided. */
export const events = new EventTarget();

/** @type {(name: string, detail?: unknown) => void} */
export const announce = (name, detail) => void events.dispatchEvent(new CustomEvent(name, { detail }));

/** @type {(name: string, listener: (detail: any) => unknown) => void} */
export const on = (name, listener) =>
  events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));

/** @type {(key: string) => Change | undefined} */
export const get = (key) => changes.get(key);

export const all = () => [...changes.values()].sort((one, other) => one.order - other.order);

/**
 * @param {Omit<Change, "key" | "order">} fields
 * @returns {Change}
 */
export function add(fields) {
  const change = { ...fields, key: newKey(), order: Math.max(Date.now(), (all().at(-1)?.order ?? 0) + 1) };
  put(change);
  return change;
}

/** Something to store that changes no judgment. @type {(aside: string, body: any) => unknown} */
export const addAside = (aside, body) => add({ aside, body, item: "", after: "", due: 0, title: "", words: {} });

/** The bodies that wait for this address, oldest first. @type {(address: string) => any[]} */
export const asides = (address) => all().flatMap(({ aside, body }) => (aside === address ? [body] : []));

/** @param {Change} change */
export function put(change) {
  changes.set(change.key, change);
  try {
    localStorage.setItem(PREFIX + change.key, JSON.stringify(change));
    unstored.delete(change.key);
  } catch {
    unstored.add(change.key);
  }
  announce("change");
}

/** @param {string} key */
export function remove(key) {
  changes.delete(key);
  unstored.delete(key);
  quietly(() => localStorage.removeItem(PREFIX + key));
  announce("change");
}

/**
 * A change and the waiting ones that it was made on top of, oldest first.
 * @param {string} key
 */
export function lineage(key) {
  const line = [];
  for (let change = get(key); change; change = get(change.after)) line.push(change);
  return line.reverse();
}

/**
 * A change and all that were made on top of it, oldest first.
 * @param {Change} first
 */
export function heldBy(first) {
  const held = new Map([[first.key, first]]);
  for (const change of all()) if (held.has(change.after)) held.set(change.key, change);
  return [...held.values()];
}

/**
 * For uses of storage that nothing depends on, where a browser forbids it or it is full.
 * @template Result
 * @param {() => Result} use
 */
export function quietly(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** `crypto.randomUUID` is missing on plain HTTP, which a server on a local network may use. */
export function newKey() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

for (const [name, value] of quietly(() => Object.entries(localStorage)) ?? []) {
  if (name.startsWith(PREFIX)) changes.set(name.slice(PREFIX.length), JSON.parse(value));
}

addEventListener("storage", ({ key: name, newValue }) => {
  if (!name?.startsWith(PREFIX)) return;
  const key = name.slice(PREFIX.length);
  const known = get(key);
  if (newValue) changes.set(key, { ...JSON.parse(newValue), due: Date.now() + OTHER_TAB_MS });
  else changes.delete(key);
  if (!newValue && known?.stuck) announce("settled", known.item);
  announce("change");
});

addEventListener("beforeunload", (event) => {
  if (unstored.size) event.preventDefault();
});

// A page that comes back from the browser's cache has missed what other pages did meanwhile.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});
