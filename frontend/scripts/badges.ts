/** Fills in how much waits in each queue. */

import { part, parts } from "./dom";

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
  parts(document, "[data-elsewhere]").forEach((place) => offerOthers(list, place));
}

/** An empty queue leads on to those that have work. */
function offerOthers(list: HTMLElement, place: HTMLElement): void {
  const links = parts(list, "a:has(.badge:not(:empty))").map((link) => link.cloneNode(true) as HTMLElement);
  links.forEach((link) => link.classList.add("button"));

  const [first] = links;
  if (first) {
    first.title = "Go to the next queue";
    first.setAttribute("aria-keyshortcuts", "n");
    first.append(Object.assign(document.createElement("kbd"), { textContent: "N" }));
    place.append(...links);
    place.hidden = false;
  }
}

export function showAnswered(name: string, count: number): void {
  const badge = part(document, `[data-badge=${name}]`);
  badge.dataset.answered = "";
  badge.textContent = count ? count.toLocaleString("en") : "";
}
