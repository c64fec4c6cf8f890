/** Keeps a page's `data-live` part up to date, and moves on when the page no longer has one. */

import { parsed } from "./dom";

const INTERVAL_MS = 500; // unless the attribute names another

export function followBuild(): void {
  const live = document.querySelector<HTMLElement>("[data-live]");
  if (live) {
    setTimeout(() => refresh(live), Number(live.dataset.live) || INTERVAL_MS);
  }
}

async function refresh(live: HTMLElement): Promise<void> {
  const fetched = document.hidden ? null : await fetchPage().catch(() => null);
  if (!fetched) {
    return followBuild();
  }

  const fresh = fetched.page.querySelector("[data-live]");
  if (!fresh) {
    return location.replace(fetched.url);
  }
  update(live, fresh);
  followBuild();
}

/** Null while the server or its database is restarting. */
async function fetchPage(): Promise<{ page: ParentNode; url: string } | null> {
  const response = await fetch(location.href);
  return response.status >= 500 ? null : { page: parsed(await response.text()), url: response.url };
}

/** Changes only what differs, so that a button keeps its focus and a table its scroll. */
function update(old: ChildNode, fresh: ChildNode): void {
  const isDrawn = old instanceof Element && old.matches("[data-chart]"); // it redraws itself
  if (isDrawn || old.isEqualNode(fresh)) {
    return;
  }

  const isAlike = old.nodeName === fresh.nodeName && old.childNodes.length === fresh.childNodes.length;
  if (!(isAlike && old instanceof Element && fresh instanceof Element)) {
    return old.replaceWith(fresh);
  }

  old.getAttributeNames().forEach((name) => fresh.hasAttribute(name) || old.removeAttribute(name));
  for (const { name, value } of Array.from(fresh.attributes)) {
    old.setAttribute(name, value);
  }

  const children = Array.from(fresh.childNodes);
  Array.from(old.childNodes).forEach((child, index) => update(child, children[index]!));
}
