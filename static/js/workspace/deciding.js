/** The dialogs for a change that could not be saved. Few need them, so they load when asked for. */

import { ask, el } from "./dom.js";
import { differing, inWords, loadKind } from "./entries.js";
import * as outbox from "./outbox.js";
import { itemAddress, pageAddress, request } from "./server.js";

/** @typedef {import("./types").Change} Change */
/** @typedef {import("./types").Item} Item */

/** Changes that have waited since version 1 name no edition, or a pyramid's number. */
const OLD_EDITIONS = 1e6;
const OUTDATED = "It changed after you opened it, so your answer is not saved. Look at it as it is now.";

/**
 * The task is no longer this person's, so its changes go to the organizers.
 * @param {Change} change
 */
export async function handIn(change) {
  const held = outbox.heldBy(change);
  const entries = Object.assign({}, ...held.map(({ body }) => body.entries));
  const late = { ...change.body, entries, finish: held.at(-1)?.body.finish, seconds: secondsOf(held) };
  if ((await request(itemAddress(change.item, "hand-in/"), late)).status !== 204) return false;
  const told = "It was moved or withdrawn. These changes have gone to the organizer, who can still take them:";
  const words = Object.values(Object.assign({}, ...held.map((each) => each.words)));
  const list = el("ul", {}, ...words.map(([name, value]) => el("li", { dir: "auto" }, `${name}: ${value}`)));
  await ask("This task is no longer yours", [el("p", {}, `${change.title}. ${told}`), list], [], "OK");
  settle(held, null, {});
  return true;
}

/** @param {Change[]} held */
const secondsOf = (held) => Math.min(86_400, held.reduce((sum, { body }) => sum + body.seconds, 0));

/**
 * @param {Change} change
 * @param {Item | null} stored Null if the server no longer shows it to this person.
 */
export async function choose(change, stored) {
  const kind = stored && Object.keys(stored.context).length ? await loadKind(stored.kind) : null;
  const held = outbox.heldBy(change);
  const { conflict, reason } = change.stuck ?? {};
  const outdated = conflict && change.body.edition > OLD_EDITIONS && stored?.edition !== change.body.edition;
  const fresh = held.flatMap((each) => each.fresh ?? []);
  const names = (conflict && !outdated && kind?.renamed?.(fresh, stored?.context)) || {};
  const relinked = (/** @type {any} */ value) => kind?.relinked?.(value, names) ?? value;
  /** @param {Record<string, any>[]} maps */
  const joined = (maps) =>
    Object.fromEntries(maps.flatMap(Object.entries).map(([key, value]) => [names[key] ?? key, relinked(value)]));
  const words = joined(held.map((each) => each.words));
  const wanted = joined(held.map((each) => each.body.entries));
  const mine = stored ? differing(stored.entries, wanted) : wanted;
  // What this page made anew is in nobody's way.
  const added = Object.fromEntries(Object.entries(mine).filter(([key]) => Object.values(names).includes(key)));
  /** Marks hold on changed material only while they cover the same words. @param {string} key */
  const holds = (key) => !outdated || (kind && inWords(kind, key, mine[key], stored?.context)[1] === words[key][1]);
  const unfinished = held.some((each) => each.body.finish) && stored?.status !== "done";
  const keys = Object.keys(mine).filter((key) => !(key in added));
  if (!keys.length && !unfinished) return settle(held, stored, added, words);

  const alone = keys.length < 2;
  const boxes = keys.map((key) =>
    el("input", { type: "checkbox", checked: holds(key), disabled: !holds(key), hidden: alone, value: key }),
  );
  const rows = keys.map((key, index) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, el("label", {}, boxes[index], words[key][0])),
      el("td", { dir: "auto" }, words[key][1]),
      el("td", { dir: "auto" }, kind ? inWords(kind, key, stored?.entries[key], stored?.context)[1] : "(not shown)"),
    ),
  );
  const head = el("tr", {}, el("td"), ...["Your version", "Saved version"].map((name) => el("th", {}, name)));
  const address = pageAddress(change.item);
  const why = conflict ? "It was changed elsewhere after you opened it." : reason;
  const body = [
    el("p", {}, `${change.title}. `, outdated ? OUTDATED : why),
    outdated && stored?.context.news && el("p", { className: "notice" }, stored.context.news),
    outdated && stored?.context.text && el("p", { className: "card reading", dir: "auto" }, stored.context.text),
    stored && location.pathname !== address && el("p", {}, el("a", { href: address }, "Show that item first")),
    keys.length > 0 && el("table", { className: "versions" }, el("thead", {}, head), el("tbody", {}, ...rows)),
    keys.length > 1 && el("p", { className: "hint" }, "Untick what you do not want to keep of yours."),
    unfinished && el("p", {}, "It is not finished yet: look it over, and finish it again."),
  ];
  const keep = { label: conflict ? "Keep my version" : "Try mine again", value: true };
  const dropping = keys.some((key) => stored?.entries[key]) ? "Keep the saved version" : "Discard my change";
  const drop = { label: keys.length ? dropping : "OK", value: false };
  const trouble = conflict ? "Two versions of this work" : "This change was not saved";
  const title = outdated ? "What you were judging has changed" : trouble;
  const keeping = await ask(title, body, stored && keys.some(holds) ? [keep, drop] : [drop], "Decide later");
  // Another tab may have decided meanwhile.
  if (keeping === undefined || !outbox.get(change.key)) return;
  const kept = boxes.filter((box) => keeping && box.checked).map((box) => [box.value, mine[box.value]]);
  settle(held, stored, { ...added, ...Object.fromEntries(kept) }, words);
}

/**
 * Replace held changes with one that is based on what is stored.
 * @param {Change[]} held
 * @param {Item | null} stored
 * @param {import("./types").Entries} entries
 * @param {Change["words"]} words
 */
function settle(held, stored, entries, words = {}) {
  const { item, title } = held[0];
  if (stored && Object.keys(entries).length) {
    const shown = held.flatMap(({ body }) => body.shown).slice(-1000);
    const seconds = secondsOf(held);
    const body = { base: stored.revision, edition: stored.edition, entries, finish: false, seconds, shown };
    outbox.add({ item, title, after: "", due: 0, body, words });
  }
  // Last first: a change whose predecessor is gone would be sent.
  for (const { key } of held.toReversed()) outbox.remove(key);
  outbox.announce("settled", item);
}
