/** Text fields that save themselves. */

/**
 * @param {HTMLElement} element An input or a textarea.
 * @param {import("./draft.js").Draft} draft
 * @param {() => string} read
 * @param {(text: string) => import("./types").Entries} write
 * @returns {() => void} Brings the field up to the draft, as after undo.
 */
export function bindField(element, draft, read, write) {
  const field = /** @type {HTMLTextAreaElement} */ (element);
  const refresh = () => {
    // A textarea holds no carriage returns; setting it needlessly would move the caret.
    if (field.value !== read().replace(/\r\n?/g, "\n")) field.value = read();
  };
  field.readOnly = Boolean(draft.item.locked);
  field.oninput = (event) => {
    const { inputType = "", data, isComposing } = /** @type {InputEvent} */ (event);
    const typing = isComposing || (/Text|Content|Line/.test(inputType) && [...(data ?? "")].length < 2);
    // Pasted text can hold what no database can.
    draft.change(write(field.value.toWellFormed().replaceAll("\0", "")), { typing });
    refresh();
  };
  return refresh;
}

/** @type {(element: HTMLElement, draft: import("./draft.js").Draft, key: string) => () => void} */
export const bindEntry = (element, draft, key) =>
  bindField(
    element,
    draft,
    () => draft.entries[key] ?? "",
    (text) => ({ [key]: text || null }),
  );
