/** Checks a run as soon as its file is chosen, so that its problems show before it is submitted. */

const form = /** @type {HTMLFormElement} */ (document.getElementById("hand-in"));
const findings = /** @type {HTMLElement} */ (document.getElementById("findings"));
const input = /** @type {HTMLInputElement} */ (form.elements.namedItem("file"));
let latest = new AbortController();

/**
 * @param {string} text
 * @param {string} [tone]
 */
function say(text, tone = "") {
  const notice = Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text });
  findings.replaceChildren(notice);
}

input.addEventListener("change", async () => {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const file = input.files?.[0];
  if (!file) return findings.replaceChildren();
  if (file.size > Number(form.dataset.mostBytes)) {
    input.value = "";
    return say(form.dataset.tooLarge ?? "", "error");
  }
  say("Checking the run…");
  const body = new FormData(form);
  body.set("check", "");
  try {
    const answer = await fetch(form.action, { method: "POST", body, signal });
    const found = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("findings");
    if (!found) return say("The run could not be checked. Reload the page and try again.", "error");
    findings.replaceChildren(...found.childNodes);
    // Choosing the same file again, once it is corrected, must count as a change.
    if (findings.querySelector(".error")) input.value = "";
  } catch {
    if (!signal.aborted) say("The run could not be checked: the server did not answer.", "error");
  }
});

export {};
