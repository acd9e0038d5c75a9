/** Writing a model summary, beside the documents. */

import { el, fill, part, plural } from "../dom.js";
import { bindEntry } from "../fields.js";
import { Reader } from "../reader.js";

/** @type {import("../types").Kind["describe"]} */
export const describe = (_, value) => ["Summary", value];

/** @type {import("../types").Kind["mount"]} */
export function mount(root, draft, desk) {
  const { limit } = draft.context;
  const editor = part(root, "text");
  const refresh = bindEntry(editor, draft, "text");
  const reader = new Reader(part(root, "reader"), draft.item);
  reader.earlier.then((told) => {
    part(root, "earlier").hidden = !told.length;
    const summaries = told.map(({ set, text }) => el("p", { dir: "auto" }, el("b", {}, `Set ${set} `), text));
    fill(part(root, "told"), ...summaries);
  });

  return {
    focus: () => editor.focus(),
    render() {
      refresh();
      const words = draft.entries.text?.match(/\P{White_Space}+/gu)?.length ?? 0;
      const over = words - limit;
      const count = part(root, "count");
      count.textContent = `${words} of ${limit} words${over > 0 ? `: ${over} too many` : ""}`;
      count.classList.toggle("error", over > 0);
      if (over > 0) desk.warn(`Cut ${plural(over, "word")} before you finish.`);
      else desk.say("Read the documents, and answer the topic in your own words.");
    },
    commands: [
      { keys: ["Alt+PageDown"], anywhere: true, does: "Next document", run: () => reader.step(1) },
      { keys: ["Alt+PageUp"], anywhere: true, does: "Previous document", run: () => reader.step(-1) },
      { keys: ["/"], does: "Search the documents; ↓ ↑ open them", run: () => reader.search.focus() },
      { keys: ["e"], does: "Back to your summary", run: () => editor.focus() },
    ],
  };
}
