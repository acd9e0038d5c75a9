/** The assessor's home sends what earlier pages left in the outbox. */

import { find } from "./dom.js";
import * as outbox from "./outbox.js";
import { confirmedMeanwhile } from "./sender.js";
import { watchOutbox } from "./trouble.js";

// The counts on this page were taken before these changes arrived.
let outdated = outbox.all().length > 0;
if (confirmedMeanwhile() && !outdated) location.reload();
find("#save-state").hidden = !outdated;
outbox.on("change", () => {
  if (!outdated || outbox.all().length) return;
  outdated = false;
  location.reload();
});
addEventListener("beforeunload", () => (outdated = false));
watchOutbox();
