/** Sends one file by the tus protocol, a hashed piece at a time. */

import { sha256 } from "@noble/hashes/sha2.js";
import { DetailedError, type HttpRequest, type HttpResponse, Upload } from "tus-js-client";
import type { Chosen } from "./dropped";
import { csrfToken } from "./outbox";

const PIECE_BYTES = 8 * 2 ** 20;
const WAITS_MS = [0, 1000, 3000, 5000, ...Array<number>(60).fill(10_000)]; // anew after any progress
const PASSING = [409, 423, 429, 460, 500, 502, 503, 504];

export interface Watcher {
  onProgress(bytes: number): void;
  onWaiting(): void;
}

/** Resolves to the server's word for what became of it, or to "paused". */
export function send(chosen: Chosen, endpoint: string, watcher: Watcher, pause: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const upload = new Upload(chosen.file, {
      ...optionsFor(chosen, endpoint, watcher),
      onSuccess: ({ lastResponse }) => resolve(lastResponse.getHeader("Tiercel-Outcome") ?? ""),
      onError: (error) => reject(new Error(causeOf(error))),
    });
    pause.addEventListener("abort", () => void upload.abort().then(() => resolve("paused")));

    upload.findPreviousUploads().then(([earlier]) => {
      if (earlier) {
        upload.resumeFromPreviousUpload(earlier);
      }
      upload.start();
    }, reject);
  });
}

function optionsFor({ file, path }: Chosen, endpoint: string, watcher: Watcher): Upload["options"] {
  return {
    endpoint,
    metadata: { path },
    chunkSize: PIECE_BYTES,
    retryDelays: WAITS_MS,
    removeFingerprintOnSuccess: file.size <= PIECE_BYTES, // local storage is small
    fingerprint: async () => [document.body.dataset.user, endpoint, path, file.size, file.lastModified].join(" "),
    onBeforeRequest: (request) => sign(request, file),
    onAfterResponse: keepPlace,
    onProgress: watcher.onProgress,
    onShouldRetry(error) {
      watcher.onWaiting();
      const status = error.originalResponse?.getStatus();
      return status ? PASSING.includes(status) : !(error.causingError instanceof Hopeless);
    },
  };
}

class Hopeless extends Error {}

async function sign(request: HttpRequest, file: File): Promise<void> {
  request.setHeader("X-CSRFToken", csrfToken());
  if (request.getMethod() === "PATCH") {
    const start = Number(request.getHeader("Upload-Offset"));
    const piece = await file.slice(start, start + PIECE_BYTES).arrayBuffer().catch(unreadable);

    // Browsers hash faster themselves, but only over HTTPS and on loopback.
    const hash = crypto.subtle ? await crypto.subtle.digest("SHA-256", piece) : sha256(new Uint8Array(piece));
    request.setHeader("Upload-Checksum", `sha256 ${btoa(String.fromCharCode(...new Uint8Array(hash)))}`);
  }
}

function unreadable(): never {
  throw new Hopeless("The file has changed or gone since you chose it. Choose it again.");
}

/** The library would start the file afresh after any refusal to say how far it has come. */
function keepPlace(request: HttpRequest, response: HttpResponse): void {
  const status = response.getStatus();
  if (status === 401) {
    throw new Hopeless("You are signed out. Sign in, in another tab, and try again.");
  }
  if (request.getMethod() === "HEAD" && PASSING.includes(status)) {
    throw new Error("The server is not ready.");
  }
}

function causeOf(error: Error): string {
  const detailed = error instanceof DetailedError ? error : null;
  if (detailed?.causingError instanceof Hopeless) {
    return detailed.causingError.message;
  }
  try {
    return JSON.parse(detailed?.originalResponse?.getBody() ?? "").error.message;
  } catch {
    return "The connection broke. What has arrived is kept.";
  }
}
