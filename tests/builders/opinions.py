"""Listening tests, and listeners who follow their links."""

import io
from datetime import timedelta
from itertools import product

import numpy as np
import soundfile
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from corpus.pipeline.release.sounds import encoded
from experiments.listening.models import Rating
from experiments.listening.selectors import token_of
from experiments.runs.clips import Shelf
from experiments.runs.models import Run
from experiments.synthesis import SCORING
from experiments.synthesis.models import System
from tests.builders.requests import stranger, values
from tests.builders.systems import RATE, tone


def bare_system(name, hertz, languages=("mdw",)):
    """Two sentences in each language, of a release from elsewhere, so that it takes no build."""
    run = Run.objects.create(
        task=SCORING, name=name, languages=languages, finished_at=timezone.now()
    )
    system = System.objects.create(run=run, kind="outside")
    for code, key in product(languages, "ab"):
        said = system.utterances.create(language=code, prompt_id=f"{code}{key}_0_300_0", ms=300)
        Shelf(system.folder).put_sound(said.prompt_id, encoded(tone(hertz), RATE, "flac"))
    return system


def let_pass(**duration):
    span = timedelta(**duration)
    Rating.objects.update(kept_until=F("kept_until") - span, heard_at=F("heard_at") - span)


class Visitor:
    """With a listener's link, and no cookie."""

    def __init__(self, listener):
        self.link, self.client = reverse("rate", args=[token_of(listener)]), stranger()
        self.clip = None

    def look(self):
        return self._shown(self.client.get(self.link))

    def send(self, **form):
        return self._shown(self.client.post(self.link, form, follow=True))

    def begin(self):
        self.send(headphones="on")
        return self

    def fetch(self, **headers):
        return self.client.get(f"{self.link}{self.clip}.wav", headers=headers)

    def hear(self):
        """Returns the tone's pitch."""
        samples, rate = soundfile.read(io.BytesIO(self.fetch().getvalue()))
        let_pass(seconds=len(samples) / rate)
        return round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples), -1)

    def rate(self, most=99, score=lambda hertz: 3):
        for _ in range(most):
            if self.clip:
                self.send(clip=self.clip, score=score(self.hear()))
        return self

    def _shown(self, response):
        self.clip = next(iter(values(response, "clip")), None)
        return response
