/** Moves from item to item without a page load: the next one is fetched while this one is heard. */

import { offerBoundaries } from "./boundaries";
import { parsed, part, parts, pause } from "./dom";
import { keepField } from "./unsaved";
import { Editor } from "./editor";
import { csrfToken, goTelling, Outbox, tell, tellCarried } from "./outbox";
import { Player } from "./player";
import { Recording } from "./recording";

const MOST_DRAWING_MS = 500;
const FRAMES_MS = 35;
const DOUBLE_TAP_MS = 200; // a second key this soon was not meant for the next item

interface Page {
  document: Document;
  address: string;
}

export class Workbench {
  private players: Player[] = [];
  private readonly outbox = new Outbox();
  private ahead: Promise<Page | null> = Promise.resolve(null);
  private isMoving = false;

  constructor() {
    this.outbox.onRefused = (html, address) => this.showRefusal({ document: parsed(html), address });
    document.addEventListener("submit", (event) => void this.onSubmit(event));

    tellCarried();
    void this.wake(false);
  }

  private get bench(): HTMLElement | null {
    return document.querySelector("[data-item]");
  }

  /** Bring the page's players and editor to life. */
  private async wake(plays: boolean): Promise<void> {
    const players = parts(document, "[data-listen]").map((scope, at) => new Player(scope, !at));
    const [first] = (this.players = players);
    const item = this.bench?.dataset.item;

    for (const scope of parts(document, "[data-editor]")) {
      void (first && new Editor(scope, first, `${item} parts`, this.bench?.dataset.seen ?? ""));
    }
    for (const scope of parts(document, "[data-boundaries]")) {
      void (first && offerBoundaries(scope, first));
    }
    for (const field of parts<HTMLTextAreaElement>(document, "[data-draft]")) {
      keepField(field, `${item} ${field.name}`);
    }

    // Saving and fetching ahead wait for the drawing, which they would only slow down.
    const bench = this.bench;
    const ready = Promise.all(players.map((player) => player.ready));
    const drawn = Promise.race([ready, pause(MOST_DRAWING_MS)]).then(() => pause(FRAMES_MS));
    this.ahead = drawn.then(() => this.fetchNext(bench));
    void this.ahead.then(() => this.outbox.send());

    await ready;
    bench?.setAttribute("data-ready", "");
    if (plays && bench === this.bench) {
      first?.scope.querySelector<HTMLElement>("button[data-start]")?.click();
    }
  }

  private async fetchNext(bench: HTMLElement | null): Promise<Page | null> {
    const { item, next, back } = bench?.dataset ?? {};
    if (!item || !next || back || !document.querySelector("[data-answer]")) {
      return null;
    }

    const address = new URL(next, location.href);
    for (const other of [item, ...this.outbox.letters.map((letter) => letter.item)]) {
      address.searchParams.append("not", other);
    }

    const response = await fetch(address).catch(() => null);
    const page = response?.ok ? parsed(await response.text()) : null;
    if (!response || !page?.querySelector("[data-item]")) {
      return null;
    }
    const scope = page.querySelector<HTMLElement>("[data-listen]");
    void (scope && new Recording(scope).fetchAhead());
    return { document: page, address: response.url };
  }

  private async onSubmit(event: SubmitEvent): Promise<void> {
    const form = event.target as HTMLFormElement;
    if (!("answer" in form.dataset || "undo" in form.dataset)) {
      return;
    }

    event.preventDefault();
    if (!this.isMoving) {
      this.isMoving = true;
      await ("undo" in form.dataset ? this.undo(form) : this.answer(form, event.submitter));
      await pause(DOUBLE_TAP_MS);
      this.isMoving = false;
    }
  }

  /** Changes in the editor are taken back before any decision is. */
  private async undo(form: HTMLFormElement): Promise<void> {
    const discard = document.querySelector<HTMLElement>("[data-changed]:not([hidden]) button");
    if (discard) {
      discard.click();
    } else if (await this.outbox.send()) {
      part<HTMLInputElement>(form, "[name=csrfmiddlewaretoken]").value = csrfToken();
      form.submit();
    }
  }

  private async answer(form: HTMLFormElement, submitter: HTMLElement | null): Promise<void> {
    const bench = this.bench;
    const { item = "", address = "", next = "", back } = bench?.dataset ?? {};
    const fields = new URLSearchParams([...new FormData(form, submitter)] as string[][]);
    fields.set("token", crypto.getRandomValues(new BigUint64Array(1)).join(""));

    // Skipping or asking does not save the editor's parts, so they stay as a draft.
    const draft = { ask: "comment", skip: "" }[fields.get("do") ?? ""] ?? "parts";
    this.outbox.add({ item, address, body: fields.toString(), draft: `${item} ${draft}` });

    // Each of these may have settled or changed the item that was fetched ahead.
    const reachesOthers = fields.has("everywhere") || fields.get("merge") || cutsIntoClips(fields);
    bench?.toggleAttribute("inert", true);
    const page = reachesOthers ? null : await this.ahead;
    if (bench !== this.bench) {
      return; // an earlier answer was refused, and is on screen
    }

    if (page) {
      this.show(page, true);
    } else if (await this.outbox.send()) {
      goTelling(back ?? next);
    } else {
      bench?.removeAttribute("inert");
    }
  }

  private showRefusal(page: Page): void {
    if (page.document.querySelector("main")) {
      this.show(page, false);
    } else {
      tell("That answer was refused. Reload the page: what you typed is kept.", true);
    }
  }

  private show(page: Page, plays: boolean): void {
    this.players.forEach((player) => player.destroy());
    part(document, "main").replaceWith(part(page.document, "main"));
    document.title = page.document.title;
    history.replaceState(null, "", page.address);

    scrollTo(0, 0);
    part(document, "h1").focus();
    void this.wake(plays);
  }
}

/** An untranscribed clip gives way to a part that overlaps it. */
function cutsIntoClips(fields: URLSearchParams): boolean {
  const pairs = document.querySelector<HTMLElement>("[data-giving-way]")?.dataset.givingWay ?? "";
  const times = (name: string) => fields.getAll(name).map((seconds) => Number(seconds) * 1000);
  const [first, last] = [Math.min(...times("start")), Math.max(...times("end"))];

  return pairs.split(" ").some((pair) => {
    const [start = 0, end = 0] = pair.split(",").map(Number);
    return Math.min(end, last) - Math.max(start, first) >= 1;
  });
}
