import { showWaiting } from "./badges";
import { playConcordance } from "./concordance";
import { parts } from "./dom";
import { tidyFilters } from "./filters";
import { listenForKeys } from "./keys";
import { followBuild } from "./live";
import { Workbench } from "./workbench";

parts(document, "[data-filters]").forEach(tidyFilters);
if (document.querySelector("[data-chart]")) {
  void import("./charts");
}
if (document.querySelector("[data-uploads]")) {
  void import("./uploads");
}

if (document.body.dataset.user) {
  new Workbench();
  listenForKeys();
  followBuild();
  parts(document, "[data-waiting]").forEach(showWaiting);
  parts(document, "[data-concordance]").forEach(playConcordance);
}
