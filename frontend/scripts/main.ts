import { listenForKeys } from "./keys";
import { followBuild } from "./live";
import { Player } from "./player";

const players = [...document.querySelectorAll<HTMLElement>("[data-listen]")].map(
  (scope) => new Player(scope),
);
listenForKeys(players);
followBuild();
