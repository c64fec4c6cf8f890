/** The boundaries that a check proposes: hearing them, and putting them in the editor. */

import { parts } from "./dom";
import type { Player } from "./player";
import { stretchOf } from "./recording";

export function offerBoundaries(scope: HTMLElement, player: Player): void {
  for (const button of parts(scope, "button")) {
    button.addEventListener("click", () => {
      if ("take" in button.dataset) {
        take(button);
      } else {
        void player.hearLine(button);
      }
    });
  }
}

/** Of a segment that has been split, the first part gets the start and the last gets the end. */
function take(button: HTMLElement): void {
  const { start, end } = stretchOf(button);
  const first = parts<HTMLInputElement>(document, "[data-editor] [name=start]").at(0);
  const last = parts<HTMLInputElement>(document, "[data-editor] [name=end]").at(-1);

  if (first && last) {
    first.value = (start / 1000).toFixed(3);
    last.value = (end / 1000).toFixed(3);
    first.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
