/** Shows whether work is saved, and lets the assessor decide on a change that could not be. */

import { ask, button, el, fill, find, plural } from "./dom.js";
import * as outbox from "./outbox.js";
import { cause, obstacle, startSending } from "./sender.js";
import { itemAddress, request, SIGNED_OUT, start, UNREACHABLE } from "./server.js";

/** @typedef {import("./types").Change} Change */

let deciding = false;
let noticesShown = "";

export function watchOutbox() {
  outbox.on("change", render);
  outbox.on("stuck", decide);
  render();
  startSending();
}

function render() {
  const waiting = outbox.all();
  const stuck = waiting.filter((change) => change.stuck);
  const [state, text] = stateOf(waiting.length, stuck.length);
  const badge = find("#save-state");
  if (badge.textContent !== text) badge.textContent = text;
  badge.dataset.state = state;

  const notices = JSON.stringify([
    cause,
    obstacle === "signed-out",
    outbox.unstored.size > 0,
    stuck.map(({ key }) => key),
  ]);
  if (notices === noticesShown) return;
  noticesShown = notices;
  const signIn = `${start.signIn}?next=${encodeURIComponent(location.pathname)}`;
  fill(
    find("#trouble"),
    Boolean(cause) && notice(`${cause} Your changes wait in this browser. If this lasts, tell the organizer.`),
    obstacle === "signed-out" &&
      notice("You are signed out. Your changes wait in this browser. ", el("a", { href: signIn }, "Sign in again")),
    outbox.unstored.size > 0 &&
      notice("This browser's storage is full or switched off. Keep this page open until it says “Saved”."),
    ...stuck.map((change) =>
      notice(`A change is not saved: ${change.title}. `, button({ label: "Decide", run: () => decide(change) })),
    ),
  );
}

/** @type {(waiting: number, stuck: number) => [string, string]} */
function stateOf(waiting, stuck) {
  if (stuck) return ["stuck", "Not saved"];
  if (!waiting) return ["saved", "Saved"];
  if (!obstacle) return ["saving", "Saving…"];
  return [obstacle, `${obstacle === "offline" ? "Offline" : "Signed out"}: ${plural(waiting, "change")} waiting`];
}

/** @param {(Node | string)[]} children */
const notice = (...children) => el("p", { className: "notice error" }, ...children);

/** @param {Change} change A stuck one. */
export async function decide(change) {
  if (deciding) return;
  deciding = true;
  try {
    const { status, data } = await request(itemAddress(change.item));
    const reached = status !== UNREACHABLE && status !== SIGNED_OUT;
    const dialogs = reached && (await import("./deciding.js").catch(() => undefined));
    if (!dialogs) {
      const kept = "The saved version cannot be fetched. Your change is kept.";
      await ask("Not just now", [el("p", {}, kept)], []);
    } else if ((status === 200 && data.own && !data.withdrawn) || !(await dialogs.handIn(change))) {
      await dialogs.choose(change, status === 200 ? data : null);
    }
  } finally {
    deciding = false;
  }
}
