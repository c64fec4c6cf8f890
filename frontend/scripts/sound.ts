/** The page's one audio element, and how the listener likes it to play. */

const SLOW_RATE = 0.6;

export const options = { loop: false, slow: false, spectrogram: false };
export const sound = new Audio();

let loaded: Blob | null = null;

/** Resolves when it is ready to play. */
export async function load(audio: Blob): Promise<void> {
  if (audio !== loaded) {
    loaded = audio;
    URL.revokeObjectURL(sound.src);
    sound.src = URL.createObjectURL(audio);
  }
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
