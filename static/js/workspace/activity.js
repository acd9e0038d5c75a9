/** Active time: the time between one sign of life and the next, unless the pause was too long to be reading. */

const LONGEST_PAUSE_MS = 90_000;

/** @type {{seconds: number}} */
let account = { seconds: 0 };
let last = performance.now();
let visible = !document.hidden;

export function tick() {
  const now = performance.now();
  if (visible) account.seconds += Math.min(now - last, LONGEST_PAUSE_MS) / 1000;
  last = now;
  visible = !document.hidden;
}

/** @param {{seconds: number}} next What time is counted towards from now on. */
export function countTowards(next) {
  tick();
  account = next;
}

for (const name of ["keydown", "pointerdown", "pointermove", "wheel", "visibilitychange"]) {
  addEventListener(name, tick, { capture: true, passive: true });
}
