/** Empties the outbox, in order, for as long as it takes. Announces `receipt` and `stuck`. */

import * as outbox from "./outbox.js";
import { AFTER_PAINT_MS, itemAddress, request, SIGNED_OUT, UNREACHABLE, whyNot } from "./server.js";

/** @typedef {import("./types").Change} Change */
/** @typedef {"" | "offline" | "signed-out"} Obstacle */

const RETRY_MS = 1500;
const ATTEMPTS_ON_ERROR = 3;
const CONFIRMED_AT = "mastaba:confirmed-at";

/** Why nothing gets through just now. @type {Obstacle} */
export let obstacle = "";
/** What the server says about it, such as that its disk is full. */
export let cause = "";
let busy = false;
let errors = 0;
let timer = 0;

export function startSending() {
  outbox.on("change", () => obstacle || setTimeout(drain, AFTER_PAINT_MS));
  addEventListener("online", drain);
  addEventListener("focus", drain);
  drain();
}

/**
 * The newest revision that this tab was told of. A page that was asked for while a change was
 * under way can be older than that.
 * @param {string} id
 */
export const confirmedRevision = (id) => Number(outbox.quietly(() => sessionStorage.getItem(`mastaba:revision:${id}`)));

/** Whether the page before this one had a change confirmed after asking for this one. Says so once. */
export function confirmedMeanwhile() {
  return outbox.quietly(() => {
    const time = Number(sessionStorage.getItem(CONFIRMED_AT));
    sessionStorage.removeItem(CONFIRMED_AT);
    return time > performance.timeOrigin;
  });
}

async function drain() {
  if (busy) return;
  busy = true;
  clearTimeout(timer);
  let next = sendable()[0];
  while (next && next.due <= Date.now() && (await send(next.change))) next = sendable()[0];
  busy = false;
  if (next) timer = setTimeout(drain, next.due > Date.now() ? next.due - Date.now() : RETRY_MS);
  else setObstacle("");
}

/** Changes that rest on no waiting one. One with a successor has no more typing to wait for. */
function sendable() {
  const changes = outbox.all();
  const followed = new Set(changes.map((change) => change.after));
  const now = Date.now();
  return changes
    .filter((change) => !change.stuck && !outbox.get(change.after))
    .map((change) => ({ change, due: followed.has(change.key) ? now : Math.max(change.due, now) }))
    .sort((one, other) => one.due - other.due);
}

/**
 * @param {Change} change
 * @returns {Promise<boolean>} Whether to go on at once.
 */
async function send(change) {
  const address = change.aside ?? itemAddress(change.item, "changes/");
  const answer = await request(address, { key: change.key, ...change.body });
  const { status, data } = answer;
  if (status === UNREACHABLE) setObstacle("offline", String(data?.detail ?? ""));
  else setObstacle(status === SIGNED_OUT ? "signed-out" : "");
  errors = status === 500 ? errors + 1 : 0;
  if (obstacle || (errors && errors < ATTEMPTS_ON_ERROR)) return false;
  if (change.aside) {
    outbox.remove(change.key);
  } else if (status === 200) {
    outbox.quietly(() => sessionStorage.setItem(`mastaba:revision:${change.item}`, data.revision));
    outbox.quietly(() => sessionStorage.setItem(CONFIRMED_AT, String(Date.now())));
    outbox.announce("receipt", { change, receipt: data });
    outbox.remove(change.key);
  } else if (outbox.get(change.key)) {
    const stuck = { ...change, stuck: { conflict: status === 409, reason: status === 409 ? "" : whyNot(answer) } };
    outbox.put(stuck);
    outbox.announce("stuck", stuck);
  }
  return true;
}

/** @param {Obstacle} found */
function setObstacle(found, said = "") {
  if (found === obstacle && said === cause) return;
  obstacle = found;
  cause = said;
  outbox.announce("change");
}
