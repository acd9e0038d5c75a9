/**
 * <live-part id="..." data-seconds="2"> keeps itself up to date from the same part of its own page.
 * When the page no longer has that part, whatever it waited for has ended, and the page reloads.
 */

customElements.define("live-part", class extends HTMLElement {
  timer = 0;

  connectedCallback() {
    this.timer = window.setTimeout(() => this.refresh(), 1000 * Number(this.dataset.seconds ?? 2));
  }

  disconnectedCallback() {
    clearTimeout(this.timer);
  }

  async refresh() {
    const page = document.hidden ? null : await currentPage();
    const fresh = page?.getElementById(this.id);
    if (page && !fresh) return location.reload();
    // Replacing the part would take the focus from someone who is using it.
    if (fresh && !this.contains(document.activeElement)) this.replaceWith(fresh);
    else this.connectedCallback();
  }
});

/** @returns {Promise<Document | null>} null while the server is away */
async function currentPage() {
  try {
    const response = await fetch(location.href);
    if (response.status >= 500) return null;
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return null;
  }
}
