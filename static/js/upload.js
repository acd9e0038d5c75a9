/**
 * Refuses an upload that is over a limit before it is sent, and shows that one is on its way.
 * In the preview, a changed choice makes updating the next step.
 */

const form = document.querySelector("form.upload");
const chooser = form?.querySelector("input[type=file]");
const sending = form?.querySelector(".sending");

if (chooser instanceof HTMLInputElement && sending instanceof HTMLElement) {
  const { mostBytes, mostFiles, limit } = chooser.dataset;
  chooser.addEventListener("change", () => {
    const files = [...(chooser.files ?? [])];
    let refusal = "";
    if (files.reduce((sum, file) => sum + file.size, 0) > Number(mostBytes)) {
      refusal = `This is over the limit of ${limit}. Upload it in parts, or as a zip file.`;
    } else if (files.length > Number(mostFiles)) {
      refusal = `These are more than ${mostFiles} files. Upload them as one zip file.`;
    }
    chooser.setCustomValidity(refusal);
    if (refusal) chooser.reportValidity();
  });
  form?.addEventListener("submit", () => (sending.hidden = false));
  window.addEventListener("pageshow", () => (sending.hidden = true));
}

document.querySelector("form.choices")?.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.name === "length") return;
  document.querySelector(".decision [value=confirm]")?.remove();
  document.querySelector(".decision [value=update]")?.classList.add("primary");
});
