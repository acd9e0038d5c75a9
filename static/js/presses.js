/** A press acts once, and only on what was in view when it began. */

/** Undo, and the size of the text, are meant to be pressed several times. */
const CONTROL = "button:not([data-repeats]), a, [role=option], [data-acts]";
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
let down = false;

/** @param {MouseEvent} event */
function begin(event) {
  const { target, detail, timeStamp, clientX, clientY } = event;
  const pause = timeStamp - (first?.timeStamp ?? -Infinity);
  const distance = first ? Math.hypot(clientX - first.clientX, clientY - first.clientY) : NaN;
  ignoring = touching ? pause < DOUBLE_TAP.ms && distance < DOUBLE_TAP.pixels : detail > 1 && pause < DOUBLE_CLICK_MS;
  if (!ignoring) first = target instanceof Element && target.closest(CONTROL) ? event : undefined;
}

/** @param {MouseEvent} event */
function filter(event) {
  const { type } = event;
  const { pointerType } = /** @type {PointerEvent} */ (event);
  if (type === "pointerdown") [down, ignoring, touching] = [true, false, pointerType === "touch"];
  if (type === "pointerup" || type === "pointercancel") down = false;
  if (type === (touching ? "pointerdown" : "mousedown")) begin(event);
  // A click by keyboard has no count.
  if (!ignoring || (type === "click" && !event.detail)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** What the pointer may be holding down has been replaced, so its release must do nothing. */
export function cancelPress() {
  ignoring ||= down;
}

for (const name of ["pointerdown", "pointerup", "pointercancel", "mousedown", "mouseup", "click"]) {
  addEventListener(name, (event) => filter(/** @type {MouseEvent} */ (event)), true);
}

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
