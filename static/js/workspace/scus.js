/**
 * Edits to a pyramid, each as the entries that it changes.
 *
 * The server carries matches over to a changed pyramid by `merged`, the uids that live on in an SCU,
 * and by `split_from`, which says that an SCU can only be in peers that had that other one.
 */

import { bothComments, joined, modelOf } from "./contributors.js";
import { placeOf } from "./picker.js";

/** @typedef {import("./types").Contributor} Contributor */
/** @typedef {import("./types").Entries} Entries */
/** @typedef {import("./types").SCU & {merged: number[], split_from: number | null}} SCU */

/**
 * An SCU without contributors is removed.
 * @type {(scu: SCU, changes?: Partial<SCU>) => Entries}
 */
export function edited(scu, changes = {}) {
  const { uid, ...entry } = { ...scu, ...changes };
  return { [`scu:${uid}`]: entry.contributors.length ? entry : null };
}

/** @type {(uid: number, label: string, contributors: Contributor[], origin?: SCU) => Entries} */
export const created = (uid, label, contributors, origin) =>
  edited({ uid, label, contributors, comment: "", merged: [], split_from: origin?.uid ?? null });

/** @type {(scu: SCU, old: Contributor, changed: Contributor | null) => Entries} */
export const replaced = (scu, old, changed) =>
  edited(scu, { contributors: scu.contributors.flatMap((each) => (each === old ? (changed ?? []) : each)) });

/**
 * Each model counts once: what comes from a model that is there already becomes further parts.
 * @type {(contributors: Contributor[], added: Contributor[]) => Contributor[]}
 */
export function including(contributors, added) {
  const all = [...contributors];
  for (const contributor of added) {
    const place = all.findIndex((each) => modelOf(each) === modelOf(contributor));
    if (place < 0) all.push(contributor);
    else all[place] = joined(all[place], contributor);
  }
  return all.sort((one, other) => modelOf(one) - modelOf(other));
}

/** @type {(scu: SCU, into: SCU) => Entries} */
export const merged = (scu, into) => ({
  ...edited(scu, { contributors: [] }),
  ...edited(into, {
    contributors: including(into.contributors, scu.contributors),
    comment: bothComments(into.comment, scu.comment),
    merged: [...new Set([...into.merged, scu.uid, ...scu.merged])],
    split_from: into.split_from === scu.split_from ? into.split_from : null,
  }),
});

/** @type {(scu: SCU, contributor: Contributor, into: SCU) => Entries} */
export function moved(scu, contributor, into) {
  const contributors = including(into.contributors, [contributor]);
  return { ...replaced(scu, contributor, null), ...edited(into, { contributors }) };
}

/** The SCUs of its weight, as they are listed. @type {(scus: SCU[], scu: SCU) => SCU[]} */
export const tierOf = (scus, { contributors }) =>
  scus
    .filter((each) => each.contributors.length === contributors.length)
    .sort((one, other) => placeOf(one) - placeOf(other) || one.uid - other.uid);

/**
 * Put an SCU just above (-1) or below (1) another of its tier.
 * @type {(tier: SCU[], scu: SCU, beside: SCU, side: number) => Entries}
 */
export function reordered(tier, scu, beside, side) {
  const beyond = tier[tier.findIndex(({ uid }) => uid === beside.uid) + side];
  if (beyond?.uid === scu.uid || beside.uid === scu.uid) return {};
  return edited(scu, { place: (placeOf(beside) + (beyond ? placeOf(beyond) : placeOf(beside) + side)) / 2 });
}

/**
 * Groups of SCUs whose labels differ only in case, spacing or punctuation.
 * @param {import("./types").SCU[]} scus
 */
export function duplicates(scus) {
  const groups = Map.groupBy(scus, ({ label }) =>
    label
      .toLowerCase()
      .split(/[\s\p{P}]+/u)
      .join(" ")
      .trim(),
  );
  return [...groups].filter(([label, group]) => label && group.length > 1).map(([, group]) => group);
}
