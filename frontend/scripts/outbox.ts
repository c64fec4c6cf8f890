/** Answers on their way to the server. They are sent in order, and kept until it has them. */

import { showAnswered } from "./badges";
import { part, pause } from "./dom";
import { forget, recall, remember } from "./unsaved";

const RETRY_MS = 2000;
const SHOWN_MS = 6000;
const CARRIED = "tiercel toast";
const MOST_FAULTS = 5; // then the answer is given up, and what was typed stays as a draft

export interface Letter {
  item: string;
  address: string;
  body: string;
  draft: string; // the name of what is forgotten once it is saved
}

export class Outbox {
  /** Called with the page that explains a refusal. */
  onRefused = (html: string, address: string): void => undefined;
  private sending: Promise<boolean> | null = null;

  get letters(): Letter[] {
    return recall<Letter[]>("outbox") ?? [];
  }

  add(letter: Letter): void {
    remember("outbox", [...this.letters, letter]);
  }

  /** Resolves when all are sent: false if any was refused. */
  send(): Promise<boolean> {
    this.sending ??= this.sendAll().finally(() => (this.sending = null));
    return this.sending;
  }

  private async sendAll(): Promise<boolean> {
    let areSaved = true;
    let faults = 0;
    for (let [letter] = this.letters; letter; [letter] = this.letters) {
      const reply = await deliver(letter);
      faults = typeof reply !== "string" && reply.status >= 500 ? faults + 1 : 0;
      if (typeof reply === "string" || (faults && faults < MOST_FAULTS)) {
        const until = typeof reply === "string" ? reply : "Tiercel recovers";
        tell(`Not saved yet. Your answers (${this.letters.length}) are kept here until ${until}.`, true);
        await pause(RETRY_MS);
        continue;
      }

      faults = 0;
      remember("outbox", this.letters.filter((other) => other.body !== letter.body));
      if (reply.status === 200) {
        const { message, queue, waiting } = JSON.parse(reply.text);
        forget(letter.draft);
        tell(message);
        showAnswered(queue, waiting);
      } else {
        areSaved = false;
        tell("That answer was not saved.", true);
        this.onRefused(reply.text, letter.address);
      }
    }
    return areSaved;
  }
}

/** The server's reply, or else what the answer has to wait for. */
async function deliver(letter: Letter): Promise<{ status: number; text: string } | string> {
  const body = new URLSearchParams(letter.body);
  body.set("csrfmiddlewaretoken", csrfToken());
  try {
    const headers = { Accept: "application/json" };
    const response = await fetch(letter.address, { method: "POST", body, headers });
    if (response.redirected || !csrfToken()) {
      return "you sign in again";
    }
    return { status: response.status, text: await response.text() };
  } catch {
    return "the connection is back";
  }
}

/** From the cookie, since signing in, in any tab, replaces the token that a page holds. */
export function csrfToken(): string {
  const opening = `${document.body.dataset.csrfCookie}=`;
  const cookie = document.cookie.split("; ").find((one) => one.startsWith(opening));
  return cookie?.slice(opening.length) ?? "";
}

export function tell(message: string, isTrouble = false): void {
  const toast = part(document, "[data-toast]");
  toast.textContent = message;
  toast.classList.toggle("error", isTrouble);

  // Good news makes way for what lies under it. Trouble stays.
  toast.getAnimations().forEach((animation) => animation.cancel());
  if (!isTrouble) {
    toast.animate({ opacity: 0 }, { delay: SHOWN_MS, fill: "forwards" });
  }
}

/** Loads a page, which then repeats what this one has just told. */
export function goTelling(address: string): void {
  sessionStorage.setItem(CARRIED, part(document, "[data-toast]").textContent ?? "");
  location.assign(address);
}

export function tellCarried(): void {
  tell(sessionStorage.getItem(CARRIED) ?? "");
  sessionStorage.removeItem(CARRIED);
}
