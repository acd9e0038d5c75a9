/** Gets items from the server, ahead of time where it can, and keeps their drafts. */

import { Draft } from "./draft.js";
import { loadKind } from "./entries.js";
import * as outbox from "./outbox.js";
import { confirmedRevision } from "./sender.js";
import { AFTER_PAINT_MS, itemAddress, request, start } from "./server.js";

/** @typedef {import("./server.js").Answer} Answer */
/** @typedef {import("./types").Item} Item */

const DRAFTS_KEPT = 50;
const PATIENCE_WITH_A_COPY_MS = 1500;

/** @type {Map<string, Draft>} */
export const drafts = new Map();
/** The ids of items that come again only when nothing else is left. @type {Set<string>} */
export const skipped = new Set();
/** @type {{from: Draft, answer: Promise<Answer>} | undefined} */
let ahead;

/**
 * The draft that this page has already, with its undo steps, unless the item has moved on.
 * @param {Item} item
 */
export async function draftOf(item) {
  const kind = await loadKind(item.kind);
  const known = drafts.get(item.id);
  const current = known?.revision === item.revision && known.item.edition === item.edition;
  if (known && (known.pending || known.revision > item.revision || current)) {
    if (current) Object.assign(known, { item, status: item.status });
    return known;
  }
  const outdated = item.revision < confirmedRevision(item.id);
  const newer = outdated ? await request(itemAddress(item.id)) : undefined;
  const draft = new Draft(newer?.status === 200 ? newer.data : item, kind);
  drafts.delete(item.id);
  drafts.set(item.id, draft);
  if (drafts.size > DRAFTS_KEPT) drafts.delete([...drafts.keys()][0]);
  return draft;
}

/** @param {string} id */
export async function fetchDraft(id) {
  const known = drafts.get(id);
  const { status, data } = await request(itemAddress(id), undefined, known && PATIENCE_WITH_A_COPY_MS);
  return status === 200 ? draftOf(data) : known;
}

/** @param {Draft} from */
export function fetchAhead(from) {
  const painted = new Promise((resolve) => setTimeout(resolve, AFTER_PAINT_MS));
  ahead = { from, answer: painted.then(() => askNext(from)) };
  ahead.answer.then(async ({ status, data }) => {
    const kind = status === 200 ? await loadKind(data.kind).catch(() => null) : null;
    if (ahead?.from === from) kind?.fetchAhead?.(data, from);
  });
}

/**
 * Status 204 means that nothing is left.
 * @param {Draft} from
 */
export async function nextAfter(from) {
  const early = ahead?.from === from ? await ahead.answer : undefined;
  ahead = undefined;
  const answer = early?.status === 200 ? early : await askNext(from);
  if (answer.status !== 204 || !skipped.size) return answer;
  skipped.clear();
  return askNext(from);
}

/** @param {Draft} from */
function askNext({ item }) {
  const finishing = outbox
    .all()
    .filter(({ body }) => body.finish)
    .map((change) => change.item);
  const skip = [...new Set([item.id, ...finishing, ...skipped])].slice(0, 1000);
  return request(start.next, { after: item.id, skip });
}
