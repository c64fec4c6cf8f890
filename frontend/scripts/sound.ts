/** The page's sound, and how the listener likes it to play. */

const SLOW_RATE = 0.6;

export const options = { loop: false, slow: false, spectrogram: false };

/** Two elements take turns, so that the next item's clip can be ready before it is asked for. */
export let sound = new Audio();
let spare = new Audio();
const held = new Map<HTMLAudioElement, Blob>();

export function onPlayOrPause(listener: () => void, signal: AbortSignal): void {
  for (const element of [sound, spare]) {
    element.addEventListener("play", listener, { signal });
    element.addEventListener("pause", listener, { signal });
  }
}

export function loadAhead(audio: Blob): void {
  put(spare, audio);
}

/** Resolves when it is ready to play. */
export async function load(audio: Blob): Promise<void> {
  if (held.get(spare) === audio && held.get(sound) !== audio) {
    [sound, spare] = [spare, sound];
  }
  put(sound, audio);
  applyOptions();

  if (sound.readyState < sound.HAVE_FUTURE_DATA) {
    await new Promise((ready) => sound.addEventListener("canplay", ready, { once: true }));
  }
}

export function play(): void {
  // A browser may refuse before the first key press, and a newer clip may interrupt.
  sound.play().catch(() => undefined);
}

export function applyOptions(): void {
  sound.loop = options.loop;
  sound.defaultPlaybackRate = sound.playbackRate = options.slow ? SLOW_RATE : 1;
}

function put(element: HTMLAudioElement, audio: Blob): void {
  if (held.get(element) !== audio) {
    held.set(element, audio);
    URL.revokeObjectURL(element.src);
    element.preload = "auto";
    element.src = URL.createObjectURL(audio);
  }
}
