/** A drawing of one stretch of a recording, in the recording's own milliseconds. */

import WaveSurfer from "wavesurfer.js";
import Regions from "wavesurfer.js/plugins/regions";
import Spectrogram from "wavesurfer.js/plugins/spectrogram";

import type { Stretch } from "./recording";

const MOST_MARKS = 150;
const SPECTROGRAM_HEIGHT = 140;

export class Waveform {
  private readonly surfer: WaveSurfer;
  private readonly regions = Regions.create();
  private shown: Stretch = { start: 0, end: 0 };

  constructor(container: HTMLElement, onClick: (ms: number) => void) {
    this.surfer = WaveSurfer.create({
      container,
      height: container.clientHeight,
      normalize: true,
      waveColor: token("--wave"),
      progressColor: token("--wave"),
      cursorColor: token("--accent"),
      cursorWidth: 2,
      plugins: [this.regions],
    });
    this.surfer.on("click", (share) => onClick(this.shown.start + share * length(this.shown)));
  }

  async draw(stretch: Stretch, peaks: number[]): Promise<void> {
    this.shown = stretch;
    this.regions.clearRegions();
    await this.surfer.load("", [peaks], length(stretch) / 1000);
  }

  /** Shade the spans in view. Those too close to tell apart are shaded as one. */
  shade(spans: Stretch[]): void {
    const inView = spans.filter(({ start, end }) => end > this.shown.start && start < this.shown.end);
    const leastGap = inView.length > MOST_MARKS ? length(this.shown) / MOST_MARKS : -Infinity;

    const joined: Stretch[] = [];
    for (const span of inView) {
      const last = joined.at(-1);
      if (last && span.start - last.end < leastGap) {
        last.end = Math.max(last.end, span.end);
      } else {
        joined.push({ ...span });
      }
    }

    this.regions.clearRegions();
    for (const span of joined) {
      this.regions.addRegion({ ...this.inSeconds(span), color: token("--region"), drag: false, resize: false });
    }
  }

  /** With `onMoved`, its edges can be dragged. */
  highlight(span: Stretch, onMoved?: (span: Stretch) => void): void {
    const look = { color: token("--highlight"), drag: false, resize: Boolean(onMoved), minLength: 0.02 };
    const region = this.regions.addRegion({ ...this.inSeconds(span), ...look });
    const inMs = (seconds: number) => Math.round(this.shown.start + seconds * 1000);

    region.on("update-end", (side) => {
      const edge = side === "start" ? { start: inMs(region.start) } : { end: inMs(region.end) };
      onMoved?.({ ...span, ...edge });
    });
  }

  point(ms: number): void {
    if (length(this.shown)) {
      this.surfer.getRenderer().renderProgress((ms - this.shown.start) / length(this.shown));
    }
  }

  destroy(): void {
    this.surfer.destroy();
  }

  private inSeconds({ start, end }: Stretch): Stretch {
    return { start: (start - this.shown.start) / 1000, end: (end - this.shown.start) / 1000 };
  }
}

/** Returns what takes it away again. */
export function drawSpectrogram(container: HTMLElement, audio: Blob): () => void {
  const spectrogram = Spectrogram.create({
    height: SPECTROGRAM_HEIGHT,
    frequencyMax: 6000,
    fftSamples: 256,
    scale: "linear",
    colorMap: "gray",
  });
  const surfer = WaveSurfer.create({
    container,
    height: 0,
    sampleRate: 16_000,
    interact: false,
    cursorWidth: 0,
    plugins: [spectrogram],
  });
  surfer.loadBlob(audio).catch(() => undefined); // it is taken away before it is ready
  return () => surfer.destroy();
}

function length({ start, end }: Stretch): number {
  return end - start;
}

function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name);
}
