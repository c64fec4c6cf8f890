"""Made-up recordings, with what a CTC model that is often wrong would hear in them."""

import numpy as np

from corpus.pipeline.alignment.emissions import BLANK, Emissions
from corpus.pipeline.realignment.hearing import RATE, Hearing, Line
from corpus.pipeline.spans import Span

FRAME_MS, TOKEN_MS, LETTERS = 20, 80, 20


class Spoken:
    """A token is marked 40 ms into its sound. `pauses` and `padding` are ranges, in ms."""

    def __init__(self, seed=0, count=20, pauses=(700, 1500), padding=(60, 200), wrong=0.25):
        random = np.random.default_rng(seed)
        self.speech, self.lines, now = [], [], 1000
        for _ in range(count):
            tokens = random.integers(1, LETTERS, random.integers(16, 30)).astype(np.int16)
            speech = Span(now, now + TOKEN_MS * len(tokens))
            before, after = random.integers(*padding, 2).tolist()
            self.speech.append(speech)
            self.lines.append(Line(Span(speech.start - before, speech.end + after), tokens))
            now = speech.end + int(random.integers(*pauses)) // FRAME_MS * FRAME_MS

        self.duration_ms = now
        self._sound = random.normal(0, 0.001, now * RATE // 1000).astype(np.float32)
        logits = random.normal(-8, 1, (now // FRAME_MS, LETTERS))
        logits[:, BLANK] = 0
        for speech, line in zip(self.speech, self.lines, strict=True):
            self._sound[speech.start * RATE // 1000 : speech.end * RATE // 1000] *= 100
            for index, token in enumerate(line.tokens):
                heard = random.integers(1, LETTERS) if random.random() < wrong else token
                frame = (speech.start + 40 + index * TOKEN_MS) // FRAME_MS
                logits[frame, token], logits[frame, heard] = 2, 5

        log_probs = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        self.emissions = Emissions(log_probs.astype(np.float32), 0, FRAME_MS)

    @property
    def hearing(self):
        return Hearing(self.duration_ms, lambda span, _: self.emissions.within(span), self._samples)

    def written(self, retiming):
        """The lines as a file has them that needs this correction."""
        return [line._replace(span=retiming.undone(line.span)) for line in self.lines]

    def _samples(self, span, channel):
        return self._sound[span.start * RATE // 1000 : span.end * RATE // 1000]
