/** A press acts once, and only on what was in view when it began. */

const CONTROL = "button, a, [role=option], [data-acts]";
const DOUBLE_CLICK_MS = 700;
/** Not every browser counts taps. */
const DOUBLE_TAP = { ms: 350, pixels: 24 };

/**
 * The latest press, if it was on a control. A new page assumes one, since the second click of a
 * double click can land on it.
 * @type {{timeStamp: number, clientX: number, clientY: number} | undefined}
 */
let first = { timeStamp: 0, clientX: NaN, clientY: NaN };
let ignoring = false;
let touching = false;

/** @param {MouseEvent} event */
function repeats({ detail, timeStamp, clientX, clientY }) {
  if (!first) return false;
  const pause = timeStamp - first.timeStamp;
  if (!touching) return detail > 1 && pause < DOUBLE_CLICK_MS;
  return pause < DOUBLE_TAP.ms && Math.hypot(clientX - first.clientX, clientY - first.clientY) < DOUBLE_TAP.pixels;
}

/** @param {MouseEvent} event */
function filter(event) {
  if (event.type === "mousedown") {
    const control = event.target instanceof Element ? event.target.closest(CONTROL) : null;
    ignoring = repeats(event);
    // Undo, and the size of the text, are meant to be pressed several times.
    if (!ignoring) first = control && !control.matches("[data-repeats]") ? event : undefined;
  }
  // A click by keyboard has no count.
  if (!ignoring || !event.detail) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** What the pointer is holding down has been replaced, so its release must do nothing. */
export function cancelPress() {
  ignoring = true;
}

addEventListener("pointerdown", ({ pointerType }) => (touching = pointerType === "touch"), true);
for (const name of /** @type {const} */ (["mousedown", "mouseup", "click"])) addEventListener(name, filter, true);

addEventListener(
  "keydown",
  (event) => {
    const target = /** @type {Element} */ (event.target);
    // No handler gets a key that belongs to an input method. Safari tells of the last one only by its code.
    if (event.isComposing || event.keyCode === 229) return event.stopImmediatePropagation();
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
    const held = event.repeat && !target.matches("textarea");
    // Browsers would send the whole form.
    if (held || target.matches("form input:is([type=checkbox], [type=radio])")) event.preventDefault();
  },
  true,
);
