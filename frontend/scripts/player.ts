/**
 * A recording's outline, above a close-up of the stretch being heard.
 * The browser only ever fetches that stretch, cut just as a release cuts it.
 */

import { part, parts } from "./dom";
import { Recording, type Stretch, stretchOf } from "./recording";
import { applyOptions, load, onPlayOrPause, options, play, sound } from "./sound";
import { drawSpectrogram, Waveform } from "./waveform";

type Option = keyof typeof options;

let active: Player | null = null;

export class Player {
  /** Resolves when it is drawn and ready to play. */
  readonly ready: Promise<unknown>;
  readonly detail: Waveform;
  /** An editor marks its own parts on the close-up. */
  onDrawn = (): void => this.detail.highlight(this.stretch);

  private readonly recording: Recording;
  private readonly spans: Stretch[];
  private readonly outline: Waveform;
  private readonly listening = new AbortController();
  private stretch: Stretch;
  private heard: Stretch;
  private line: HTMLElement | null = null;
  private removeSpectrogram = (): void => undefined;

  constructor(
    readonly scope: HTMLElement,
    isFirst: boolean,
  ) {
    this.recording = new Recording(scope);
    this.spans = this.recording.spans;
    this.stretch = this.heard = this.recording.opening;
    this.outline = new Waveform(part(scope, "[data-outline]"), (ms) => {
      void this.select(this.recording.from(ms), null).then(() => this.hear(this.stretch));
    });
    this.detail = new Waveform(part(scope, "[data-detail]"), (ms) => this.hearFrom(ms));

    const { signal } = this.listening;
    scope.addEventListener("click", (event) => this.onClick(event.target as HTMLElement), { signal });
    onPlayOrPause(() => this.showPlaying(), signal);

    const drawn = this.select(this.stretch, this.lines[0] ?? null);
    this.ready = Promise.all([drawn, this.drawOutline(), isFirst && this.prepare(this.stretch)]);
    this.showOptions();
  }

  /** Where the sound has got to, in the recording's milliseconds. */
  get now(): number {
    return Math.round(this.heard.start + (active === this ? sound.currentTime * 1000 : 0));
  }

  async hear(stretch: Stretch, fromMs = stretch.start): Promise<void> {
    if (await this.prepare(stretch)) {
      sound.currentTime = Math.max(0, fromMs - this.heard.start) / 1000;
      play();
    }
  }

  async hearLine(line: HTMLElement): Promise<void> {
    await Promise.all([this.select(stretchOf(line), line), this.hear(stretchOf(line))]);
  }

  remark(): void {
    this.detail.shade(this.spans);
    this.onDrawn();
  }

  destroy(): void {
    sound.pause();
    active = null;
    this.listening.abort();
    this.removeSpectrogram();
    this.outline.destroy();
    this.detail.destroy();
  }

  private get lines(): HTMLElement[] {
    return parts(this.scope, "button[data-start]");
  }

  private onClick(target: HTMLElement): void {
    const button = target.closest("button");
    const { play: command, option, start } = button?.dataset ?? {};

    if (button && start) {
      const isPlayingIt = button === this.line && active === this && !sound.paused;
      void (isPlayingIt ? sound.pause() : this.hearLine(button));
    } else if (option) {
      options[option as Option] = !options[option as Option];
      applyOptions();
      this.showOptions();
    } else if (command === "toggle") {
      this.toggle();
    } else if (command === "context") {
      void this.hear(this.recording.around(this.stretch));
    } else if (command) {
      const line = this.lines[(this.line ? this.lines.indexOf(this.line) : -1) + (command === "next" ? 1 : -1)];
      line?.scrollIntoView({ block: "nearest" });
      void (line && this.hearLine(line));
    }
  }

  private toggle(): void {
    if (active === this && !sound.paused) {
      sound.pause();
    } else if (active === this && sound.currentTime && !sound.ended) {
      play();
    } else {
      void (this.line ? this.hearLine(this.line) : this.hear(this.stretch));
    }
  }

  private hearFrom(ms: number): void {
    const isInside = this.stretch.start <= ms && ms < this.stretch.end;
    void this.hear(isInside ? this.stretch : this.recording.around(this.stretch), ms);
  }

  /** False if it failed, or if something else was asked for meanwhile. */
  private async prepare(stretch: Stretch): Promise<boolean> {
    const heard = (this.heard = this.recording.within(stretch));
    sound.pause();
    active = this;

    await this.reporting(async () => {
      const audio = await this.recording.audio(stretch);
      if (active === this && heard === this.heard) {
        await load(audio);
        part(this.scope, "[data-status]").textContent = `${moment(heard.start)} – ${moment(heard.end)}`;
      }
    }, () => (active = null));
    return active === this && heard === this.heard;
  }

  private async select(stretch: Stretch, line: HTMLElement | null): Promise<void> {
    this.line?.removeAttribute("aria-current");
    line?.setAttribute("aria-current", "true");
    [this.stretch, this.line] = [stretch, line];

    const window = this.recording.around(stretch);
    await this.reporting(async () => {
      const peaks = window.start < window.end ? await this.recording.peaks(window) : null;
      if (peaks && stretch === this.stretch && !this.listening.signal.aborted) {
        await this.detail.draw(window, peaks);
        this.remark();
        this.point();
        this.showOptions();
      }
    });
  }

  private drawOutline(): Promise<void> {
    return this.reporting(async () => {
      const peaks = await this.recording.peaks();
      if (!this.listening.signal.aborted) {
        await this.outline.draw({ start: 0, end: this.recording.durationMs }, peaks);
        this.outline.shade(this.spans);
        this.point();
      }
    });
  }

  private async reporting(work: () => Promise<void>, onFailure?: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      part(this.scope, "[data-status]").textContent = (error as Error).message;
      onFailure?.();
    }
  }

  private showOptions(): void {
    for (const button of parts(this.scope, "[data-option]")) {
      button.setAttribute("aria-pressed", String(options[button.dataset.option as Option]));
    }

    const container = part(this.scope, "[data-spectrogram]");
    const stretch = this.stretch;
    container.hidden = !options.spectrogram;
    if (options.spectrogram) {
      void this.reporting(async () => {
        const audio = await this.recording.audio(this.recording.around(stretch));
        if (stretch === this.stretch && !this.listening.signal.aborted) {
          this.removeSpectrogram();
          this.removeSpectrogram = drawSpectrogram(container, audio);
        }
      });
    }
  }

  private showPlaying(): void {
    const isPlaying = active === this && !sound.paused;
    this.scope.toggleAttribute("data-playing", isPlaying);
    part(this.scope, "[data-play=toggle]").textContent = isPlaying ? "Pause" : "Play";

    const follow = () => {
      this.point();
      if (active === this && !sound.paused) {
        requestAnimationFrame(follow);
      }
    };
    follow();
  }

  private point(): void {
    if (!this.listening.signal.aborted) {
      this.outline.point(this.now);
      this.detail.point(this.now);
    }
  }
}

function moment(ms: number): string {
  const tenths = Math.floor(ms / 100);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
