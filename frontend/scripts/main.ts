import { listenForKeys } from "./keys";
import { followBuild } from "./live";
import { Workbench } from "./workbench";

if (document.body.dataset.user) {
  new Workbench();
  listenForKeys();
  followBuild();
}
