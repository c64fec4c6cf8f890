/** A recording's audio and peaks, as the server cuts them. The latest few are kept. */

import { part } from "./dom";
import { loadAhead } from "./sound";

const KEPT = 24;
const MARGIN_MS = 2000;
const WINDOW_MS = 15_000;

/** In milliseconds. */
export interface Stretch {
  start: number;
  end: number;
  channel?: string;
}

const fetched = new Map<string, Promise<Blob>>();

export class Recording {
  readonly durationMs: number;
  private readonly data: DOMStringMap;

  /** `scope` holds a player and its lines, on this page or on one fetched ahead. */
  constructor(private readonly scope: HTMLElement) {
    this.data = part(scope, "[data-duration]").dataset;
    this.durationMs = Number(this.data.duration);
  }

  /** Where the annotations are, if the page says, or else where its lines are. */
  get spans(): Stretch[] {
    const pairs = (this.data.spans ?? "").split(" ").filter(Boolean);
    if (!pairs.length && !this.scope.dataset.windowEnd) {
      return [...this.scope.querySelectorAll<HTMLElement>("button[data-start]")].map(stretchOf);
    }
    return pairs
      .map((pair) => pair.split(",").map(Number))
      .map(([start = 0, end = 0]) => ({ start, end }));
  }

  get opening(): Stretch {
    const line = this.scope.querySelector<HTMLElement>("button[data-start]");
    return line ? stretchOf(line) : this.from(0);
  }

  from(ms: number): Stretch {
    return { start: Math.floor(ms), end: Math.floor(ms) + WINDOW_MS };
  }

  /** What is drawn while the stretch plays. */
  around(stretch: Stretch): Stretch {
    const { windowStart, windowEnd } = this.scope.dataset;
    const own = { start: Number(windowStart), end: Number(windowEnd) };
    const fits = own.start <= stretch.start && stretch.end <= own.end;
    const wider = { start: stretch.start - MARGIN_MS, end: stretch.end + MARGIN_MS };
    return this.within({ ...(fits ? own : wider), channel: stretch.channel });
  }

  within(stretch: Stretch): Stretch {
    const start = Math.max(stretch.start, 0);
    return { ...stretch, start, end: Math.min(stretch.end, this.durationMs) };
  }

  audio(stretch: Stretch): Promise<Blob> {
    const { start, end, channel } = this.within(stretch);
    if (end <= start) {
      return Promise.reject(new Error("That lies outside the recording."));
    }
    return get(`${this.data.audio}?start=${start}&end=${end}&channel=${channel ?? ""}`);
  }

  /** Of all of it, if no stretch is given. */
  async peaks(stretch?: Stretch): Promise<number[]> {
    const query = stretch ? `?start=${stretch.start}&end=${stretch.end}` : "";
    return JSON.parse(await (await get(`${this.data.peaks}${query}`)).text()).peaks;
  }

  async fetchAhead(): Promise<void> {
    const { opening } = this;
    const audio = this.audio(opening).then(loadAhead);
    await Promise.allSettled([audio, this.peaks(this.around(opening)), this.peaks()]);
  }
}

export function stretchOf(line: HTMLElement): Stretch {
  const { start, end, channel } = line.dataset;
  return { start: Number(start), end: Number(end), channel };
}

export function get(address: string): Promise<Blob> {
  const promise = fetched.get(address) ?? download(address);
  fetched.delete(address);
  fetched.set(address, promise);
  promise.catch(() => fetched.delete(address));

  for (const oldest of [...fetched.keys()].slice(0, -KEPT)) {
    fetched.delete(oldest);
  }
  return promise;
}

async function download(address: string): Promise<Blob> {
  const response = await fetch(address).catch(() => null);
  if (response?.status === 409) {
    throw new Error(await response.text());
  }
  if (!response?.ok || response.redirected) {
    throw new Error("The audio could not be loaded.");
  }
  return response.blob();
}
