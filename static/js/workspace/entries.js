/** Judgments as entries: a map from keys to small values, where null removes one. */

/** @typedef {import("./types").Entries} Entries */

/** @type {(entries: Entries, changed: Entries) => Entries} */
export const applied = (entries, changed) =>
  Object.fromEntries(Object.entries({ ...entries, ...changed }).filter(([, value]) => value !== null));

/** @type {(entries: Entries, changed: Entries) => Entries} */
export const differing = (entries, changed) =>
  Object.fromEntries(Object.entries(changed).filter(([key, value]) => !same(entries[key] ?? null, value)));

/** @type {(one: any, other: any) => boolean} */
export function same(one, other) {
  if (one === other) return true;
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return false;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => same(one[key], other[key]));
}

/** @type {(key: string) => string} */
export const nameIn = (key) => key.slice(key.indexOf(":") + 1);

/**
 * The entries whose key is `prefix:N`, by number.
 * @type {(entries: Entries, prefix: string) => Map<number, any>}
 */
export const numbered = (entries, prefix) =>
  new Map(
    Object.keys(entries)
      .filter((key) => key.startsWith(`${prefix}:`))
      .map((key) => [+nameIn(key), entries[key]]),
  );

/** Kept, as even a loaded module's `import()` lets a frame pass. @type {Record<string, Promise<any>>} */
const kinds = {};

/** @type {(name: string) => Promise<import("./types").Kind>} */
export const loadKind = (name) => (kinds[name] ??= import(`./screens/${name}.js`));

/** @type {(kind: import("./types").Kind, key: string, value: any, context: any) => [string, string]} */
export function inWords(kind, key, value, context) {
  const [name, words] = key === "flag" ? ["Flag", value] : kind.describe(key, value ?? null, context);
  return [name, words || "(nothing)"];
}
