/** Fills in how much waits in each queue. */

import { part } from "./dom";

export async function showWaiting(list: HTMLElement): Promise<void> {
  const response = await fetch(list.dataset.waiting ?? "").catch(() => null);
  const counts: Record<string, number> = response?.ok && !response.redirected ? await response.json() : {};

  for (const [name, count] of Object.entries(counts)) {
    // An answer that was saved meanwhile has brought a later count.
    const badge = part(list, `[data-badge=${name}]`);
    if (!("answered" in badge.dataset)) {
      badge.textContent = count ? count.toLocaleString("en") : "";
    }
  }
}

export function showAnswered(name: string, count: number): void {
  const badge = part(document, `[data-badge=${name}]`);
  badge.dataset.answered = "";
  badge.textContent = count ? count.toLocaleString("en") : "";
}
