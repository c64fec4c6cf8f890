/** Correcting a segment: its text, speaker and boundaries, and splitting or merging it. */

import { part, parts } from "./dom";
import { forget, recall, remember } from "./unsaved";
import type { Player } from "./player";

const LEAST_MS = 20;

interface Part {
  start: number;
  end: number;
  text: string;
  speaker: string;
}

interface Draft {
  parts: Part[];
  merge: string;
}

export class Editor {
  private static wasTyping = false;

  private readonly list: HTMLElement;
  private readonly merge: HTMLInputElement;
  private readonly original: Draft;
  private readonly earlier: Draft;
  private index = 0;

  constructor(
    private readonly scope: HTMLElement,
    private readonly player: Player,
    private readonly draftName: string,
    private readonly seen: string,
  ) {
    this.list = part(scope, "[data-parts]");
    this.merge = part(scope, "[name=merge]");
    this.original = this.read();

    // A draft on what a colleague has changed since is offered, and not put over their work.
    const kept = recall<{ draft: Draft; seen: string }>(draftName);
    this.earlier = kept?.draft ?? this.original;
    if (kept?.seen === seen) {
      this.write(kept.draft);
    } else if (kept) {
      part(scope, "[data-earlier] bdi").textContent = kept.draft.parts.map(({ text }) => text).join(" | ");
      part(scope, "[data-earlier]").hidden = false;
    }

    // Someone who saved one draft from the keyboard goes on typing in the next.
    if (Editor.wasTyping) {
      scope.querySelector<HTMLElement>("textarea.drafted")?.focus();
    }
    Editor.wasTyping = false;
    scope.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      Editor.wasTyping = key === "Enter" && (ctrlKey || metaKey);
    });

    player.onDrawn = () => this.markParts();
    scope.addEventListener("input", () => this.change(this.read()));
    scope.addEventListener("focusin", (event) => this.notePart(event.target as HTMLElement));
    scope.addEventListener("click", (event) => this.onClick(event.target as HTMLElement));
  }

  private get rows(): HTMLElement[] {
    return parts(this.list, ":scope > li");
  }

  private field<Field extends HTMLElement>(name: string): Field {
    return part<Field>(this.rows[this.index] ?? this.list, `[name=${name}]`);
  }

  private notePart(target: HTMLElement): void {
    const index = this.rows.findIndex((row) => row.contains(target));
    this.index = index < 0 ? this.index : index;
  }

  private onClick(target: HTMLElement): void {
    const data = target.closest("button")?.dataset ?? {};
    if (data.letter) {
      this.type(data.letter);
    } else if (data.do === "edit" || data.do === "speaker") {
      this.field(data.do === "edit" ? "text" : "speaker").focus();
    } else if (data.do === "split") {
      this.split();
    } else if (data.do === "merge") {
      this.mergeNext(data);
    } else if (data.do === "start" || data.do === "end") {
      this.nudge(data.do, Number(data.by));
    } else if (data.do === "restore") {
      this.change({ ...this.earlier, merge: "" });
      part(this.scope, "[data-earlier]").hidden = true;
    } else if (data.do === "discard") {
      this.change(this.original);
      forget(this.draftName);
    }
  }

  private type(letter: string): void {
    const text = this.field<HTMLTextAreaElement>("text");
    text.setRangeText(letter, text.selectionStart, text.selectionEnd, "end");
    text.focus();
    this.change(this.read());
  }

  private nudge(edge: "start" | "end", by: number): void {
    const draft = this.read();
    const own = draft.parts[this.index];
    if (own && own.end - own.start + (edge === "end" ? by : -by) >= LEAST_MS) {
      this.move(draft, this.index, { ...own, [edge]: Math.max(0, own[edge] + by) });
      void this.player.hearLine(part(this.rows[this.index] ?? this.list, ".play"));
    }
  }

  /** A boundary that two parts share moves for both. */
  private move(draft: Draft, index: number, { start, end }: { start: number; end: number }): void {
    const [before, own, after] = [index - 1, index, index + 1].map((at) => draft.parts[at]);
    if (own) {
      if (before && (before.end === own.start || before.end > start)) before.end = start;
      if (after && (after.start === own.end || after.start < end)) after.start = end;
      Object.assign(own, { start, end });
      this.change(draft);
    }
  }

  /** At the sound's cursor and the text's. Where only one is inside, the other follows it. */
  private split(): void {
    const draft = this.read();
    const own = draft.parts[this.index];
    if (!own || own.end - own.start < 2 * LEAST_MS) {
      return;
    }

    const caret = this.field<HTMLTextAreaElement>("text").selectionStart;
    const hasCaret = caret > 0 && caret < own.text.length;
    const hasTime = this.player.now > own.start + LEAST_MS && this.player.now < own.end - LEAST_MS;

    const byTime = hasTime ? (this.player.now - own.start) / (own.end - own.start) : 0.5;
    const place = hasCaret ? caret : nearestSpace(own.text, byTime * own.text.length);
    const share = hasTime || !own.text ? byTime : place / own.text.length;
    const time = Math.round(own.start + share * (own.end - own.start));

    const first = { ...own, end: time, text: own.text.slice(0, place).trim() };
    const second = { ...own, start: time, text: own.text.slice(place).trim() };
    draft.parts.splice(this.index, 1, first, second);
    this.change(draft);
  }

  private mergeNext({ seen = "", until, text }: DOMStringMap): void {
    const draft = this.read();
    const last = draft.parts.at(-1);
    if (last && !draft.merge) {
      Object.assign(last, { end: Math.max(last.end, Number(until)), text: `${last.text} ${text}`.trim() });
      this.change({ ...draft, merge: seen });
    }
  }

  private markParts(): void {
    this.read().parts.forEach((own, index) => {
      this.player.detail.highlight(own, (moved) => this.move(this.read(), index, moved));
    });
  }

  private change(draft: Draft): void {
    this.write(draft);
    remember(this.draftName, { draft, seen: this.seen });
    this.player.remark();
  }

  private read(): Draft {
    const read = (row: HTMLElement): Part => {
      const value = (name: string) => part<HTMLInputElement>(row, `[name=${name}]`).value;
      const ms = (name: string) => Math.round(Number(value(name)) * 1000);
      return { start: ms("start"), end: ms("end"), text: value("text"), speaker: value("speaker") };
    };
    return { parts: this.rows.map(read), merge: this.merge.value };
  }

  /** The field being typed in is left alone, or its caret and any composition would be lost. */
  private write(draft: Draft): void {
    const model = part(this.list, "li");
    while (this.rows.length < draft.parts.length) {
      const row = this.list.appendChild(model.cloneNode(true) as HTMLElement);
      part(row, ".play").removeAttribute("aria-current");
    }

    const present = this.read().parts;
    this.rows.forEach((row, index) => {
      const own = draft.parts[index];
      if (!own) {
        return row.remove();
      }
      for (const name of ["start", "end", "text", "speaker"] as const) {
        const value = own[name];
        if (value !== present[index]?.[name]) {
          const shown = typeof value === "number" ? (value / 1000).toFixed(3) : value;
          part<HTMLInputElement>(row, `[name=${name}]`).value = shown;
        }
      }
      Object.assign(part(row, ".play").dataset, { start: own.start, end: own.end });
    });
    this.merge.value = draft.merge;
    part(this.scope, "[data-changed]").hidden = JSON.stringify(draft) === JSON.stringify(this.original);
    this.index = Math.min(this.index, draft.parts.length - 1);
  }
}

function nearestSpace(text: string, place: number): number {
  const spaces = [...text.matchAll(/\s/g)].map((match) => match.index);
  const nearest = spaces.sort((one, two) => Math.abs(one - place) - Math.abs(two - place))[0];
  return nearest ?? Math.round(place);
}
