/** A control names its own keys in `aria-keyshortcuts`, and says what it does in `title`. */

import { part, parts } from "./dom";

const TYPING = "textarea, select, input:not([type=checkbox], [type=radio]), [contenteditable]";
const USES_SPACE = "button, summary, input";

export function listenForKeys(): void {
  part(document, "[data-help]").addEventListener("click", showKeys);

  document.addEventListener("keydown", (event) => {
    // Safari ends a composition before its last key comes, and marks that key with 229.
    if (event.isComposing || event.keyCode === 229 || document.querySelector("dialog[open]")) {
      return;
    }

    const target = event.target as HTMLElement;
    const key = nameOf(event);
    const isTyping = Boolean(target.closest(TYPING));
    if (key === "Escape" && isTyping) {
      return target.blur();
    }
    if ((isTyping && !key.includes("+")) || (key === "Space" && target.closest(USES_SPACE))) {
      return;
    }

    const control = controlFor(key, target);
    if (control) {
      event.preventDefault();
      if (!event.repeat || "by" in control.dataset) {
        control.matches(TYPING) ? control.focus() : control.click();
      }
    }
  });
}

function nameOf(event: KeyboardEvent): string {
  if (event.ctrlKey || event.metaKey) {
    return `Control+${event.altKey ? "Alt+" : ""}${event.key}`;
  }
  if (event.altKey) {
    // On a Mac, Option and a digit types a sign, which is left to do so.
    return `Alt+${event.key}`;
  }
  if (/^\p{L}$/u.test(event.key) && !/^[a-z]$/i.test(event.key)) {
    return event.code.replace("Key", "").toLowerCase(); // a Cyrillic or other layout
  }
  return event.key === " " ? "Space" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

/** Where several controls have the key, that of the line being heard, or else the one nearest the focus. */
function controlFor(key: string, target: HTMLElement): HTMLElement | undefined {
  const controls = withKeys().filter((control) => keysOf(control).includes(key));
  const near = target.closest("form, [data-listen]");

  if (key === "Control+Enter" && near instanceof HTMLFormElement && near.id !== "answer") {
    return near.querySelector("button") ?? undefined;
  }
  return (
    controls.find((control) => control.closest("li")?.querySelector(".play[aria-current]")) ??
    controls.find((control) => near?.contains(control)) ??
    controls[0]
  );
}

function withKeys(): HTMLElement[] {
  return parts(document, "[aria-keyshortcuts]").filter((control) => !control.closest("[hidden]"));
}

function keysOf(control: HTMLElement): string[] {
  return (control.getAttribute("aria-keyshortcuts") ?? "").split(" ");
}

function showKeys(): void {
  const titles = new Map(withKeys().map((control) => [keysOf(control).join(" or "), control.title]));
  titles.set("Escape", "Stop typing, so that the other keys work");

  const entries = [...titles].flatMap(([keys, title]) => [
    Object.assign(document.createElement("dt"), { textContent: keys.replace(/^.\b/, (key) => key.toUpperCase()) }),
    Object.assign(document.createElement("dd"), { textContent: title }),
  ]);
  part(document, "dialog dl").replaceChildren(...entries);
  part<HTMLDialogElement>(document, "dialog").showModal();
}
