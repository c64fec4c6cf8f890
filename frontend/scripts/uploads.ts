/** The upload page: takes what is picked or dropped, and sends a few files at a time. */

import { parsed, part, parts } from "./dom";
import { type Chosen, dropped, isHidden, picked } from "./dropped";
import { tell } from "./outbox";
import { send } from "./transfer";

const AT_ONCE = 3;
const OUTCOMES: Record<string, string> = {
  added: "Added",
  replaced: "Replaced. The earlier version is kept.",
  unchanged: "Here already",
};

const zone = part(document, "[data-uploads]");
const sending = part(document, "[data-sending]");
const total = part<HTMLProgressElement>(sending, "progress");
const waiting: Row[] = [];
const active = new Set<Row>();
const counts = { chosen: 0, arrived: 0, bytes: 0 };

class Row {
  private readonly item = part<HTMLTemplateElement>(sending, "template").content.firstElementChild!.cloneNode(true) as HTMLElement;
  private readonly bar = part<HTMLProgressElement>(this.item, "progress");
  private readonly button = part<HTMLButtonElement>(this.item, "button");

  constructor(private readonly chosen: Chosen) {
    part(this.item, ".path").textContent = chosen.path;
    this.bar.ariaLabel = chosen.path;
    this.bar.max = chosen.file.size;
    part(sending, "ul").append(this.item);

    counts.chosen += 1;
    total.max = counts.bytes += chosen.file.size;
    this.wait();
  }

  async send(): Promise<void> {
    const pause = new AbortController();
    const watcher = {
      onProgress: (bytes: number) => this.advance(bytes),
      onWaiting: () => this.say("Waiting for the server"),
    };
    this.bar.hidden = false;
    this.offer("Pause", () => pause.abort());

    try {
      const outcome = await send(this.chosen, zone.dataset.uploads!, watcher, pause.signal);
      if (outcome === "paused") {
        this.say("Paused");
        return this.offer("Go on", () => this.wait());
      }
      this.advance(this.chosen.file.size);
      this.say(OUTCOMES[outcome] ?? outcome);
      this.button.hidden = true;
      counts.arrived += 1;
    } catch (error) {
      this.say((error as Error).message, true);
      this.offer("Try again", () => this.wait());
    } finally {
      this.bar.hidden = true;
    }
  }

  private wait(): void {
    this.say("Waiting");
    this.button.onclick = null;
    waiting.push(this);
    queueMicrotask(sendMore);
  }

  private advance(bytes: number): void {
    total.value += bytes - this.bar.value;
    this.bar.value = bytes;
    this.say(`${Math.floor((100 * bytes) / this.bar.max)}%`);
  }

  private say(state: string, hasFailed = false): void {
    part(this.item, "[data-state]").textContent = state;
    this.item.classList.toggle("failed", hasFailed);
  }

  private offer(label: string, action: () => void): void {
    Object.assign(this.button, { hidden: false, textContent: label, onclick: action });
    this.button.ariaLabel = `${label}: ${this.chosen.path}`;
  }
}

function add(chosen: Chosen[]): void {
  const wanted = chosen.filter((one) => !isHidden(one));
  if (!wanted.length) {
    return tell("There are no files in that.", true);
  }
  sending.hidden = false;
  wanted.forEach((one) => new Row(one));
}

function sendMore(): void {
  while (active.size < AT_ONCE && waiting.length) {
    const row = waiting.shift()!;
    active.add(row);
    void row.send().then(() => {
      active.delete(row);
      sendMore();
    });
  }

  const left = active.size ? 0 : counts.chosen - counts.arrived;
  const rest = left ? ` ${left} not sent: see below.` : "";
  part(sending, "[data-summary]").textContent = `${counts.arrived} of ${counts.chosen} have arrived.${rest}`;
  if (!active.size) {
    void showStored();
  }
}

async function showStored(): Promise<void> {
  const response = await fetch(location.href).catch(() => null);
  const fresh = response && parsed(await response.text()).querySelector("[data-stored]");
  if (fresh) {
    part(document, "[data-stored]").replaceWith(fresh);
  }
}

for (const button of parts(zone, "[data-pick]")) {
  const input = part<HTMLInputElement>(zone, `[name=${button.dataset.pick}]`);
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    add(picked(input));
    input.value = ""; // or choosing the same again would be no change
  });
}

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  dropped(event.dataTransfer!).then(add, () => tell("Part of that cannot be read, so none was sent.", true));
});

window.addEventListener("beforeunload", (event) => {
  if (active.size) {
    event.preventDefault();
  }
});
zone.dataset.listening = "";
