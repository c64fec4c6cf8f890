/** A listening test's page. Its answers open once the clip has been heard from end to end. */

import { part } from "./dom";

const SLACK_SECONDS = 0.1;

const form = part<HTMLFormElement>(document, "form");
const audio = part<HTMLAudioElement>(form, "audio");
const answers = part<HTMLFieldSetElement>(form, "fieldset");
const status = part(form, "[role=status]");

/** A phone's lock screen lets one skip ahead, though the page has no such control. */
function isHeardThrough(): boolean {
  const { played, duration } = audio;
  return played.length > 0 && played.end(0) - played.start(0) > duration - SLACK_SECONDS;
}

function tellOfFailure(): void {
  status.textContent = status.dataset.failed ?? "";
}

part(form, "[data-play]").addEventListener("click", () => {
  audio.currentTime = 0;
  audio.play().catch(tellOfFailure);
});

audio.addEventListener("error", tellOfFailure);

audio.addEventListener("timeupdate", () => {
  part<HTMLProgressElement>(form, "progress").value = audio.currentTime / audio.duration || 0;
});

audio.addEventListener("ended", () => {
  if (isHeardThrough()) {
    answers.disabled = false;
    status.textContent = status.dataset.heard ?? "";
  }
});

form.addEventListener("keydown", (event) => {
  const isScore = /^[1-5]$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
  if (isScore && !answers.disabled) {
    const choice = part<HTMLInputElement>(answers, `[value="${event.key}"]`);
    choice.checked = true;
    choice.focus();
  }
});
