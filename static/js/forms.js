/** A form is sent once, and only with files that are still as they were chosen. */

/** After this, whoever stopped the browser from loading can try again. */
const SENDING_MS = 10_000;
const CHANGED = "This file has changed or moved since you chose it. Choose it again.";

/** @type {HTMLFormElement | undefined} */
let sending;
/** @type {HTMLFormElement | undefined} */
let verified;

/** A browser that cannot read a file ends on an error page of its own. @param {HTMLInputElement} chooser */
async function stillReadable(chooser) {
  try {
    await Promise.all([...(chooser.files ?? [])].map((file) => file.slice(0, 1).arrayBuffer()));
    return true;
  } catch {
    chooser.value = "";
    chooser.dispatchEvent(new Event("change"));
    const notice = Object.assign(document.createElement("p"), { className: "errorlist", role: "alert" });
    notice.append(CHANGED);
    chooser.after(notice);
    chooser.addEventListener("change", () => notice.remove(), { once: true });
    chooser.focus();
    return false;
  }
}

addEventListener(
  "submit",
  async (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (form.getAttribute("method") !== "post") return;
    const choosers = [...form.querySelectorAll("input")].filter((input) => input.files?.length);
    if (form !== sending && (form === verified || !choosers.length)) {
      [sending, verified] = [form, undefined];
      setTimeout(() => (sending = undefined), SENDING_MS);
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
    if (form === sending || (await Promise.all(choosers.map(stillReadable))).includes(false)) return;
    verified = form;
    form.requestSubmit(event.submitter);
  },
  true,
);
addEventListener("pageshow", () => (sending = undefined));

export {};
