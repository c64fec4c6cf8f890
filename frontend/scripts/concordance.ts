/** Plays a list's lines. A clip is fetched as its line comes near, so that it starts at once. */

import { parts } from "./dom";
import { tell } from "./outbox";
import { get } from "./recording";
import { load, loadAhead, onPlayOrPause, play, sound } from "./sound";

const FETCHED_FIRST = 3;

export function playConcordance(list: HTMLElement): void {
  const lines = parts(list, "[data-clip]");
  let current: HTMLElement | undefined;

  function fetchAhead(line: HTMLElement | null | undefined): Promise<Blob | undefined> {
    return line?.dataset.clip ? get(line.dataset.clip).catch(() => undefined) : Promise.resolve(undefined);
  }

  async function hear(line: HTMLElement): Promise<void> {
    const wasPlaying = line === current && !sound.paused;
    sound.pause();
    current?.removeAttribute("aria-current");
    current = line;
    line.setAttribute("aria-current", "true");
    if (wasPlaying) {
      return;
    }

    try {
      const audio = await get(line.dataset.clip ?? "");
      if (line === current) {
        await load(audio);
        sound.currentTime = 0;
        play();
        void fetchAhead(lines[lines.indexOf(line) + 1]).then((next) => next && loadAhead(next));
      }
    } catch (error) {
      tell((error as Error).message);
    }
  }

  list.addEventListener("click", (event) => {
    const button = (event.target as HTMLElement).closest("button");
    const step = Number(button?.dataset.step);
    const line = step ? lines[(current ? lines.indexOf(current) : -1) + step] : button;
    if (line?.dataset.clip) {
      line.scrollIntoView({ block: "nearest" });
      void hear(line);
    }
  });

  for (const name of ["pointerover", "focusin"]) {
    list.addEventListener(name, (event) => {
      void fetchAhead((event.target as HTMLElement).closest<HTMLElement>("[data-clip]"));
    });
  }

  onPlayOrPause(() => list.toggleAttribute("data-playing", !sound.paused), new AbortController().signal);
  lines.slice(0, FETCHED_FIRST).forEach((line) => void fetchAhead(line));
}
