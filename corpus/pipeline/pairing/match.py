"""Pair each annotation file with its recording, or say why a person has to."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from corpus.pipeline.pairing.evidence import Clue, Evidence
from corpus.pipeline.pairing.files import Files, MediaFile, TranscriptFile
from corpus.pipeline.pairing.groups import grouped
from corpus.pipeline.pairing.links import Link, follow_links
from corpus.pipeline.pairing.model import Candidate, Matching, Media, Pairing, State, Transcript
from corpus.pipeline.pairing.renditions import Renditions
from corpus.pipeline.pairing.sessions import takes_in_sessions
from corpus.pipeline.pairing.settings import PairingSettings

MAX_CANDIDATES = 5

TOO_SHORT = Clue(-15, "The annotations run past its end")
OFFSET_UNKNOWN = Clue(0, "The annotations were aligned to a file that may start at another time")
UNANNOTATED = Clue(0, "It lies nearby, is long enough and has no annotation file of its name")
CHOSEN = Clue(100, "A person chose it")


class Option(NamedTuple):
    take: MediaFile
    origin_ms: int
    clues: list[Clue]

    @property
    def score(self) -> int:
        return sum(clue.points for clue in self.clues)

    def candidate(self) -> Candidate:
        reasons = tuple(clue.reason for clue in self.clues)
        return Candidate(self.take.media.path, self.origin_ms, self.score, reasons)


def match_files(
    media: Sequence[Media],
    transcripts: Sequence[Transcript],
    archive_name: str,
    settings: PairingSettings,
    chosen: Mapping[str, str] = MappingProxyType({}),
) -> Matching:
    """`chosen` maps an annotation file to the rendition that a person picked, or "" for none.

    A choice of a file that is gone is ignored.
    """
    files = Files(media, transcripts)
    matcher = _Matcher(files, settings)

    pairings = {
        source.transcript.path: matcher.pair(source, chosen.get(source.transcript.path))
        for source in files.transcripts
    }
    return Matching(takes_in_sessions(matcher.renditions, archive_name), pairings)


class _Matcher:
    def __init__(self, files: Files, settings: PairingSettings) -> None:
        self._settings = settings
        self._links = {source: follow_links(source, files) for source in files.transcripts}
        self.renditions = Renditions(files, self._links, settings)
        self._evidence = Evidence(files, self._links, self.renditions)

        self._by_path = {file.media.path: file for file in files.media}
        spare = [
            t for t in self.renditions.of_take if t.role == "source" and not files.namesakes(t)
        ]
        self._spare_at = grouped((take.place.home, take) for take in sorted(spare, key=_length))

    def pair(self, source: TranscriptFile, choice: str | None) -> Pairing:
        if choice == "":
            return Pairing("no_audio", ())

        options = self._options(source)
        if choice in self._by_path:
            state: State = "paired"
            options = _followed_by([self._option(source, self._by_path[choice], [CHOSEN])], options)
        else:
            state = self._state(source, options)

        if state == "no_audio":
            return Pairing(state, ())
        if TOO_SHORT in options[0].clues:
            options = _followed_by(options, self._long_enough(source))
        return Pairing(state, tuple(option.candidate() for option in options[:MAX_CANDIDATES]))

    def _options(self, source: TranscriptFile) -> list[Option]:
        """One for each take, as good as its best-supported rendition, best first."""
        options = [self._option(source, *found) for found in self._evidence.weigh(source)]
        if len(options) > 1:
            linked = [file for link in self._links[source] for file in link.found]
            order = {self.renditions.take_of[file]: -at for at, file in enumerate(linked)}
            options.sort(key=lambda option: option.take.media.path)
            options.sort(key=lambda o: (o.score, order.get(o.take, -len(linked))), reverse=True)
        return _followed_by([], [option for option in options if option.score > 0])

    def _option(self, source: TranscriptFile, file: MediaFile, clues: list[Clue]) -> Option:
        take = self.renditions.take_of[file]
        origin_ms = self._origin(self._links[source], take)
        if origin_ms is None:
            origin_ms, clues = 0, [*clues, OFFSET_UNKNOWN]

        overrun_ms = source.transcript.end_ms + origin_ms - take.media.duration_ms
        if source.transcript.end_ms and overrun_ms > self._settings.max_overrun_ms:
            clues = [*clues, TOO_SHORT]
        return Option(take, origin_ms, clues)

    def _origin(self, links: list[Link], take: MediaFile) -> int | None:
        """What turns annotation times into the take's time, or None if that is not known."""
        take_of = self.renditions.take_of
        own = [(file, link) for link in links for file in link.found if take_of[file] is take]

        # A link's origin holds for its own medium, and for others through their known offset.
        own.sort(key=lambda found: (found[0] is not take, found[1].is_video != take.media.is_video))
        for file, link in own:
            offset = self.renditions.offset(file, take)
            is_stand_in = link.origin_ms and link.is_video != file.media.is_video
            if offset is not None and not is_stand_in:
                return link.origin_ms + offset
        if own:
            return None

        # A link to nothing nearby is taken to name this recording before it was renamed.
        lost = [link for link in links if not link.is_near]
        alike = [link for link in lost if link.is_video == take.media.is_video]
        origins = {link.origin_ms for link in alike or lost} or {0}
        return origins.pop() if len(origins) == 1 and (alike or origins == {0}) else None

    def _state(self, source: TranscriptFile, options: list[Option]) -> State:
        if not options:
            return "no_audio"

        # Length decides between recordings, but does not weaken the case for the best of them.
        best = options[0]
        overruns = TOO_SHORT in best.clues
        support = best.score - TOO_SHORT.points if overruns else best.score
        if support < self._settings.review_score:
            return "no_audio"
        if support < self._settings.pair_score or OFFSET_UNKNOWN in best.clues:
            return "tie"

        close = {o.take for o in options if best.score - o.score < self._settings.min_lead}
        if len(close) > 1 and not close <= self._played_together(source):
            return "tie"
        return "overrun" if overruns else "paired"

    def _played_together(self, source: TranscriptFile) -> set[MediaFile]:
        """Tracks that the file plays side by side are no rivals: any one holds its speech."""
        together = self.renditions.played_together.get(source, [])
        return {self.renditions.take_of[file] for file, _ in together}

    def _long_enough(self, source: TranscriptFile) -> list[Option]:
        spare = self._spare_at.get(source.place.home, [])
        shortest_ms = source.transcript.end_ms - self._settings.max_overrun_ms
        first = bisect_left(spare, shortest_ms, key=_length)
        return [
            self._option(source, take, [UNANNOTATED])
            for take in spare[first : first + MAX_CANDIDATES]
        ]


def _followed_by(options: list[Option], further: list[Option]) -> list[Option]:
    """Both lists in order, with each take at its first place only."""
    first: dict[MediaFile, Option] = {}
    for option in [*options, *further]:
        first.setdefault(option.take, option)
    return list(first.values())


def _length(take: MediaFile) -> int:
    return take.media.duration_ms
