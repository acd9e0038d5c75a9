/** Developing a topic: choose its documents from the pool, and write its statement. */

import { button, el, fill, part, plural } from "../dom.js";
import { nameIn } from "../entries.js";
import { bindEntry } from "../fields.js";
import { dayOf, nameOf, Reader } from "../reader.js";

/** @typedef {import("../types").Reading} Reading */

/** @type {(label: string) => string} */
const setName = (label) => (label ? `Set ${label}` : "Chosen");

/** @type {import("../types").Kind["describe"]} */
export function describe(key, value) {
  if (key.startsWith("set:")) return [`${setName(nameIn(key))}: documents`, value?.join(", ")];
  return [key === "title" ? "Title" : "Narrative", value];
}

/** @type {import("../types").Kind["mount"]} */
export function mount(root, draft, desk) {
  /** @type {{sets: string[], documents: Reading[]}} */
  const { sets, documents } = draft.context;
  const known = new Map(documents.map((reading) => [reading.code, reading]));
  const fields = ["title", "narrative"].map((key) => bindEntry(part(root, key), draft, key));
  const reader = new Reader(part(root, "reader"), draft.item);
  const disabled = Boolean(draft.item.locked);
  /** @type {(label: string) => string[]} */
  const codesOf = (label) => draft.entries[`set:${label}`] ?? [];
  /** @type {(code: string) => string | undefined} */
  const setOf = (code) => sets.find((label) => codesOf(label).includes(code));
  let drawn = "";

  /**
   * A document is in one set at most.
   * @type {(code: string, label: string) => void}
   */
  function toggle(code, label) {
    const adding = setOf(code) !== label;
    const entries = sets.map((each) => {
      const codes = codesOf(each).filter((other) => other !== code);
      if (adding && each === label) codes.push(code);
      return [`set:${each}`, codes.length ? codes : null];
    });
    if (reader.open) known.set(reader.open.code, reader.open);
    draft.change(Object.fromEntries(entries));
  }

  reader.note = ({ code }) => (setOf(code) === undefined ? "" : `✓ ${setName(setOf(code) ?? "")}`);
  reader.tools = ({ code }) =>
    sets.map((label, index) => {
      const properties = { disabled, ariaPressed: String(setOf(code) === label), onclick: () => toggle(code, label) };
      return el("button", properties, label ? setName(label) : "Choose", " ", el("kbd", {}, String(index + 1)));
    });

  /** @param {string} label */
  function listing(label) {
    const rows = codesOf(label).map((code) => {
      const reading = known.get(code);
      const name = reading ? [dayOf(reading), nameOf(reading)].filter(Boolean).join(" · ") : code;
      const remove = button({ label: "×", run: () => toggle(code, label) }, "quiet");
      const open = button({ label: name, run: () => reading && reader.read(reading) }, "words");
      return el(
        "p",
        { className: "contributor" },
        open,
        Object.assign(remove, { disabled, ariaLabel: `Remove ${name}` }),
      );
    });
    return [
      el("h2", {}, `${setName(label)} `, el("span", { className: "hint" }, plural(rows.length, "document"))),
      ...rows,
    ];
  }

  return {
    focus: () => reader.search.focus(),
    render() {
      for (const refresh of fields) refresh();
      desk.say("Search the pool, choose the documents, and write what the reader wants to know.");
      const chosen = JSON.stringify(sets.map(codesOf));
      if (chosen === drawn) return;
      drawn = chosen;
      fill(part(root, "sets"), ...sets.flatMap(listing));
      reader.refresh();
    },
    commands: [
      {
        printed: "1–9",
        does: "Put the open document into that set, or take it out",
        matches: (key) => /^[1-9]$/.test(key) && +key <= sets.length,
        run: (key) => reader.open && toggle(reader.open.code, sets[+key - 1]),
      },
      { keys: ["j"], does: "Next document", run: () => reader.step(1) },
      { keys: ["k"], does: "Previous document", run: () => reader.step(-1) },
      { keys: ["/"], does: "Search the pool; Esc leaves the box", run: () => reader.search.focus() },
      { keys: ["e"], does: "Edit the title", run: () => part(root, "title").focus() },
    ],
  };
}
