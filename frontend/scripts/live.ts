/** Keeps a running build's page up to date, and moves on when the build ends. */

import { parsed } from "./dom";

const INTERVAL_MS = 500;

export function followBuild(): void {
  if (document.querySelector("[data-live]")) {
    setTimeout(refresh, INTERVAL_MS);
  }
}

async function refresh(): Promise<void> {
  const response = await fetch(location.href).catch(() => null);
  if (!response) {
    return followBuild();
  }

  const page = parsed(await response.text());
  const progress = page.querySelector("[data-live]");
  if (!progress) {
    return location.replace(response.url);
  }
  document.querySelector("[data-live]")?.replaceWith(progress);
  followBuild();
}
