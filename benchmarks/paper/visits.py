"""Addresses that people might open, with seeded and varied filters."""

import random
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, urlencode

from django.db.models import Max

from corpus.gates import visible_to
from corpus.models import Recording, Release, Segment, SegmentText, Tier, User
from corpus.pipeline.histograms import MEASURES
from corpus.pipeline.metadata.domains import DOMAINS
from corpus.search.finding import encoded
from corpus.statistics.tables import TABLES

PAGE_MS, SEARCH_MS = 100, 200


class Visits:
    """Filters are taken from a recording drawn at random, so large languages come up most."""

    def __init__(self, user: User, seed: int) -> None:
        self._random = random.Random(seed)
        recordings = Recording.objects.filter(
            session__collection__in=visible_to(user), exclusion=""
        )
        self._ids = list(recordings.order_by("pk").values_list("pk", flat=True))
        tiers = Tier.objects.filter(annotation_file__recording__in=recordings).exclude(speaker=None)
        self._labelled = list(
            tiers.order_by("pk").values_list("annotation_file__recording", flat=True)
        )
        self._source = self._labelled[0]  # of the last words drawn

    def kinds(self) -> dict[str, tuple[int, Callable[[], str]]]:
        """Each with its target in milliseconds."""
        pages = {
            "Statistics": lambda: self._filtered("/statistics/"),
            "Statistics of a release": lambda: self._filtered(
                "/statistics/", release=Release.objects.get().pk
            ),
            "Languages": lambda: self._filtered(
                "/languages/", after=self._random.randrange(0, 700, 100)
            ),
            "Segments, any depth": lambda: self._segments("/search/"),
            "Recordings, any depth": lambda: self._filtered(
                "/recordings/", after=self._recording().pk
            ),
            "Recordings by name": lambda: (
                f"/recordings/?q={self._recording().session.name[-self._random.randint(4, 10) :]}"
            ),
            "Speakers, any depth": lambda: self._filtered("/speakers/", after=self._speaker()),
            "Collections": lambda: f"/collections/?after={self._recording().session.collection_id}",
            "Source quality": lambda: "/source-quality/",
            "Flagged segments": lambda: (
                f"/source-quality/segments/?after={self._random.randrange(5000)}"
            ),
            "Overview": lambda: "/",
            "The side bar's counts": lambda: "/waiting.json",
            "Review lists": self._review_list,
            "A language": lambda: f"/languages/{self._filters()['language']}/",
            "A word list": lambda: (
                f"/languages/{self._filters()['language']}/words/?after={self._random.randrange(2000)}"
            ),
            "A family": lambda: f"/families/{quote(self._filters()['family'])}/",
            "A collection": lambda: f"/collections/{self._filters()['collection']}/",
            "A session": lambda: f"/sessions/{self._recording().session_id}/",
            "A speaker": lambda: f"/speakers/{self._speaker()}/",
            "A recording": lambda: f"/recordings/{self._recording().pk}/",
            "API: statistics": lambda: self._filtered(
                f"/api/v1/statistics/{self._random.choice(list(TABLES))}/"
            ),
            "API: segments, any depth": lambda: self._segments("/api/v1/segments/"),
            "API: other lists": self._api_list,
        }
        searches = {
            "Common word": lambda: self._search(min(self._words(), key=len)),
            "Rare word": lambda: self._search(max(self._words(), key=len)),
            "Absent word": lambda: self._search("".join(self._random.sample("aeioukmntslr", 7))),
            "Substring": lambda: self._search(
                self._piece(self._random.randint(3, 7)), mode="substring"
            ),
            "Two characters": lambda: self._search(self._piece(2), mode="substring"),
            "Two characters, rare or absent": lambda: self._search(
                "".join(self._random.sample("bcdfgjqvxzŋɲ", 2)), mode="substring"
            ),
            "Diacritics and case count": lambda: self._search(
                self._random.choice(self._words()), diacritics="yes", case="yes"
            ),
            "API: word": lambda: (
                "/api/v1/segments/?"
                + self._search(self._random.choice(self._words())).partition("?")[2]
            ),
        }
        return {name: (PAGE_MS, make) for name, make in pages.items()} | {
            name: (SEARCH_MS, make) for name, make in searches.items()
        }

    def _recording(self) -> Recording:
        return Recording.objects.get(pk=self._random.choice(self._ids))

    def _speaker(self) -> int:
        return Segment.objects.filter(recording=self._random.choice(self._labelled))[0].speaker_id

    def _filters(self, recording: Recording | None = None) -> dict[str, Any]:
        recording = recording or self._recording()
        return {
            "language": recording.language.code if recording.language else "und",
            "family": recording.language.family if recording.language else "none",
            "collection": recording.session.collection_id,
            "domain": self._random.choice([recording.domain, *DOMAINS[:1], recording.domain]),
            "subset": self._random.choice(["labelled", "unlabelled"]),
            "split": self._random.choice(["train", "train", "dev", "test"]),
        }

    def _filtered(self, path: str, **more: object) -> str:
        chosen = self._random.sample(
            sorted(self._filters().items()), self._random.choice([0, 1, 1, 2, 3])
        )
        return f"{path}?{urlencode(dict(chosen) | more)}"

    def _segments(self, path: str) -> str:
        """Half are behind one bar of a histogram."""
        more: dict[str, object] = {
            "cursor": encoded((self._random.choice([0, self._recording().pk]), 0, 0))
        }
        if self._random.random() < 0.5:
            measure = self._random.choice(MEASURES)
            edges = zip(("from", "below"), self._random.choice(measure.ranges), strict=True)
            more |= {f"{measure.name}_{edge}": value for edge, value in edges if value is not None}
        return self._filtered(
            path, outcome=self._random.choice(["ready", "any", "no_speech"]), **more
        )

    def _review_list(self) -> str:
        after = self._random.randrange(Segment.objects.aggregate(last=Max("pk"))["last"])
        others = [
            f"/review/{name}/" for name in ("tiers", "quality", "versions", "pairings", "languages")
        ]
        return self._random.choice(
            [f"/review/segments/?after={after}", self._random.choice(others)]
        )

    def _api_list(self) -> str:
        name = self._random.choice(
            ["recordings", "sessions", "speakers", "collections", "languages"]
        )
        return self._filtered(f"/api/v1/{name}/")

    def _words(self) -> list[str]:
        self._source = self._random.choice(self._labelled)
        lines = SegmentText.objects.filter(segment__recording=self._source).order_by("pk")
        return " ".join(self._random.choice(lines.values_list("text", "translation"))).split()

    def _piece(self, length: int) -> str:
        word = max(self._words(), key=len)
        start = self._random.randint(0, max(0, len(word) - length))
        return word[start : start + length]

    def _search(self, text: str, **options: str) -> str:
        """Half have no filter, which is the most work. The rest have one."""
        filters = self._filters(Recording.objects.get(pk=self._source))
        name = self._random.choice([None] * 4 + ["language", "family", "domain", "split"])
        return "/search/?" + urlencode(
            {"q": text, **options, **({name: filters[name]} if name else {})}
        )
