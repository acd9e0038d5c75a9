/** Results: the squares of a matrix explain themselves, and a finished file starts to download. */

/**
 * @param {EventTarget | null} target
 * @returns {{ cell: HTMLTableCellElement, peer: string, rival: string, duel: string } | null}
 */
function square(target) {
  if (!(target instanceof HTMLTableCellElement && target.matches(".matrix tbody td:not(.self)"))) return null;
  const table = target.closest("table");
  return {
    cell: target,
    peer: target.parentElement?.firstElementChild?.textContent ?? "",
    rival: table?.rows[0]?.cells[target.cellIndex]?.textContent ?? "",
    duel: table?.dataset.duel ?? "",
  };
}

document.addEventListener("mouseover", ({ target }) => {
  const pair = square(target);
  if (!pair) return;
  const { cell, peer, rival } = pair;
  const verdict = cell.closest("section")?.querySelector(`[data-verdict="${cell.textContent}"] span`)?.textContent;
  const p = Number(cell.dataset.p);
  const chance = Number.isNaN(p) ? "" : ` (p ${p ? `= ${cell.dataset.p}` : "< 0.0001"})`;
  cell.title = `Row ${peer}, column ${rival}: ${verdict}${chance}`;
});

document.addEventListener("click", ({ target }) => {
  const pair = square(target);
  if (pair) location.assign(`${pair.duel}&${new URLSearchParams({ peer: pair.peer, rival: pair.rival })}`);
});

document.getElementById("ready-file")?.click();
