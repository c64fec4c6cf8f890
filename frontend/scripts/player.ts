/**
 * A recording's outline, drawn from the server's peaks, above the stretch being heard.
 * The browser only ever fetches that stretch, cut just as a release cuts it.
 */

import WaveSurfer from "wavesurfer.js";
import Regions from "wavesurfer.js/plugins/regions";

const WINDOW_MS = 15_000;

interface Stretch {
  start: number;
  end: number;
  channel: string;
}

const playing = new Set<WaveSurfer>();

export class Player {
  private readonly durationMs: number;
  private readonly lines: HTMLElement[];
  private readonly status: HTMLElement;
  private readonly outline: WaveSurfer;
  private readonly detail: WaveSurfer;
  private stretch: Stretch | null = null;
  private line: HTMLElement | null = null;

  constructor(readonly scope: HTMLElement) {
    const player = part(scope, "[data-duration]");
    this.durationMs = Number(player.dataset.duration);
    this.lines = [...scope.querySelectorAll<HTMLElement>("button[data-start]")];
    this.status = part(scope, "[data-status]");
    this.outline = waveform(part(scope, "[data-outline]"));
    this.detail = waveform(part(scope, "[data-detail]"));

    for (const line of this.lines) {
      line.addEventListener("click", () => this.playLine(line));
    }
    part(scope, "[data-toggle]").addEventListener("click", () => this.toggle());
    this.outline.on("click", (share) => this.playFrom(share * this.durationMs));
    this.detail.on("timeupdate", (seconds) => this.follow(seconds));
    this.detail.on("play", () => this.showPlaying(true));
    this.detail.on("pause", () => this.showPlaying(false));

    void this.drawOutline();
    const first = this.lines[0];
    void this.load(first ? stretchOf(first) : this.windowAt(0), first ?? null);
  }

  toggle(): void {
    void this.detail.playPause();
  }

  step(by: number): void {
    const line = this.lines[this.line ? this.lines.indexOf(this.line) + by : 0];
    line?.focus();
    line?.click();
  }

  private playLine(line: HTMLElement): void {
    if (line === this.line && this.detail.getDuration()) {
      return this.toggle();
    }
    void this.play(stretchOf(line), line);
  }

  private playFrom(ms: number): void {
    void this.play(this.windowAt(Math.floor(ms)), null);
  }

  private windowAt(start: number): Stretch {
    return { start, end: start + WINDOW_MS, channel: "" };
  }

  private async play(stretch: Stretch, line: HTMLElement | null): Promise<void> {
    if (await this.load(stretch, line)) {
      await this.detail.play();
    }
  }

  /** False if it failed, or if another stretch was asked for meanwhile. */
  private async load(wanted: Stretch, line: HTMLElement | null): Promise<boolean> {
    const start = Math.max(wanted.start, 0);
    const end = Math.min(wanted.end, this.durationMs);
    const stretch = (this.stretch = { ...wanted, start, end });

    this.line?.removeAttribute("aria-current");
    line?.setAttribute("aria-current", "true");
    this.line = line;
    this.detail.pause();

    try {
      if (end <= start) {
        throw new Error("That lies outside the recording.");
      }
      const query = `start=${start}&end=${end}&channel=${stretch.channel}`;
      const audio = await (await this.get("audio", query)).blob();
      if (stretch === this.stretch) {
        await this.detail.loadBlob(audio);
        this.status.textContent = `${moment(start)} – ${moment(end)}`;
        this.follow(0);
      }
    } catch (error) {
      if (stretch === this.stretch) {
        this.detail.empty();
        this.status.textContent = (error as Error).message;
      }
      return false;
    }
    return stretch === this.stretch;
  }

  private async drawOutline(): Promise<void> {
    try {
      const { peaks } = (await (await this.get("peaks", "")).json()) as { peaks: number[] };
      await this.outline.load("", [peaks], this.durationMs / 1000);
    } catch (error) {
      this.status.textContent = (error as Error).message;
      return;
    }

    const regions = this.outline.registerPlugin(Regions.create());
    for (const { start, end } of this.lines.map(stretchOf)) {
      if (start < this.durationMs) {
        const color = token("--region");
        regions.addRegion({ start: start / 1000, end: end / 1000, color, drag: false, resize: false });
      }
    }
    this.follow(0);
  }

  private async get(what: "audio" | "peaks", query: string): Promise<Response> {
    const response = await fetch(`${part(this.scope, "[data-duration]").dataset[what]}?${query}`);
    if (response.status === 409) {
      throw new Error(await response.text());
    }
    if (!response.ok || response.redirected) {
      throw new Error("The audio could not be loaded. Reload the page.");
    }
    return response;
  }

  private follow(seconds: number): void {
    if (this.stretch && this.outline.getDuration()) {
      this.outline.setTime(this.stretch.start / 1000 + seconds);
    }
  }

  private showPlaying(isPlaying: boolean): void {
    playing.delete(this.detail);
    if (isPlaying) {
      playing.forEach((other) => other.pause());
      playing.add(this.detail);
    }
    this.scope.toggleAttribute("data-playing", isPlaying);
    part(this.scope, "[data-toggle]").textContent = isPlaying ? "Pause" : "Play";
  }
}

function waveform(container: HTMLElement): WaveSurfer {
  const isOutline = "outline" in container.dataset;
  return WaveSurfer.create({
    container,
    height: container.clientHeight,
    normalize: isOutline,
    waveColor: token("--wave"),
    progressColor: token(isOutline ? "--wave" : "--accent"),
    cursorColor: token("--accent"),
    cursorWidth: 2,
    sampleRate: 24_000,
  });
}

function stretchOf(line: HTMLElement): Stretch {
  const { start, end, channel } = line.dataset;
  return { start: Number(start), end: Number(end), channel: channel ?? "" };
}

function part(scope: HTMLElement, selector: string): HTMLElement {
  const element = scope.querySelector<HTMLElement>(selector);
  if (!element) {
    throw new Error(`The player has no ${selector}.`);
  }
  return element;
}

function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name);
}

function moment(ms: number): string {
  const tenths = Math.floor(ms / 100);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
