/** Answers on their way to the server. They are sent in order, and kept until it has them. */

import { part, pause } from "./dom";
import { forget, recall, remember } from "./drafts";

const RETRY_MS = 2000;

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
    for (let [letter] = this.letters; letter; [letter] = this.letters) {
      const reply = await deliver(letter);
      if (!reply) {
        const count = this.letters.length;
        tell(`Not saved yet: ${count} ${count === 1 ? "answer is" : "answers are"} kept here until Tiercel answers.`, true);
        await pause(RETRY_MS);
        continue;
      }

      remember("outbox", this.letters.filter((other) => other.body !== letter.body));
      if (reply.status === 200) {
        const { message, queue, waiting } = JSON.parse(reply.text);
        forget(letter.draft);
        tell(message);
        part(document, `[data-badge=${queue}]`).textContent = waiting || "";
      } else {
        areSaved = false;
        tell("That answer was not saved.", true);
        this.onRefused(reply.text, letter.address);
      }
    }
    return areSaved;
  }
}

/** Null if it is worth trying again: no connection, a fault in the server, or signed out. */
async function deliver(letter: Letter): Promise<{ status: number; text: string } | null> {
  const body = new URLSearchParams(letter.body);
  body.set("csrfmiddlewaretoken", part<HTMLInputElement>(document, "[name=csrfmiddlewaretoken]").value);
  try {
    const headers = { Accept: "application/json" };
    const response = await fetch(letter.address, { method: "POST", body, headers });
    const isSettled = response.status < 500 && !response.redirected;
    return isSettled ? { status: response.status, text: await response.text() } : null;
  } catch {
    return null;
  }
}

export function tell(message: string, isTrouble = false): void {
  const toast = part(document, "[data-toast]");
  toast.textContent = message;
  toast.classList.toggle("error", isTrouble);
}
