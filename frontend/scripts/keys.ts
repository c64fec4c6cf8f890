/** Keyboard shortcuts. A control names its own key in `aria-keyshortcuts`. */

import type { Player } from "./player";

const TYPING = "input, select, textarea, [contenteditable]";

export function listenForKeys(players: Player[]): void {
  document.addEventListener("keydown", (event) => {
    const target = event.target as HTMLElement;
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (isModified || event.repeat || event.isComposing || target.closest(TYPING)) {
      return;
    }

    const key = event.key.toLowerCase();
    const player = players.find((one) => one.scope.contains(target)) ?? players[0];
    const control = document.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key)}"]`);

    if (control) {
      control.click();
    } else if (player && (key === "j" || key === "k")) {
      player.step(key === "j" ? 1 : -1);
    } else if (player && key === " " && !target.closest("button, summary")) {
      player.toggle();
    } else {
      return;
    }
    event.preventDefault();
  });
}
