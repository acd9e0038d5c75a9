/** Lets deadlines be entered in the viewer's time zone. The server sends and takes UTC. */

const form = /** @type {HTMLFormElement} */ (document.getElementById("phases"));
const zone = /** @type {HTMLElement} */ (document.getElementById("time-zone"));
const inputs = [...form.querySelectorAll("input")].filter((input) => input.type === "datetime-local");

for (const input of inputs.filter((input) => input.defaultValue)) {
  const time = new Date(input.defaultValue.replace(/Z?$/, "Z"));
  const onTheWall = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  input.value = onTheWall.toISOString().slice(0, 16);
}
zone.textContent = Intl.DateTimeFormat().resolvedOptions().timeZone;

form.addEventListener("formdata", ({ formData }) => {
  for (const input of inputs.filter((input) => input.value)) {
    formData.set(input.name, new Date(input.value).toISOString());
  }
});

export {};
