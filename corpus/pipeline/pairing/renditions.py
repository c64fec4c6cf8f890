"""Which files hold the same recording, how their times relate, and which to cut from."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from corpus.pipeline.pairing.files import MAX_SHARING, Files, MediaFile, TranscriptFile
from corpus.pipeline.pairing.groups import Groups, grouped
from corpus.pipeline.pairing.links import Link
from corpus.pipeline.pairing.names import are_siblings, is_stock, rendition_stem
from corpus.pipeline.pairing.places import are_sibling_folders
from corpus.pipeline.pairing.settings import PairingSettings

Linked = tuple[MediaFile, Link]


class Renditions:
    """Groups files into takes. A take is known by its best rendition."""

    def __init__(
        self, files: Files, links: Mapping[TranscriptFile, list[Link]], settings: PairingSettings
    ) -> None:
        self._files = files
        self._settings = settings
        self._takes: Groups[MediaFile] = Groups()
        self._clocks: Groups[MediaFile] = Groups()  # files with a known offset between them

        for copies in grouped((file.media.digest, file) for file in files.media).values():
            for copy in copies[1:]:
                self._takes.join(copies[0], copy)
                self._clocks.join(copies[0], copy)

        conversions = list(self._conversions())
        for one, other in conversions:
            self._takes.join(one, other)

        # Sets of files that one annotation file plays side by side.
        self.played_together = {
            source: together
            for source in links
            if len(together := self._trusted(source, links[source])) > 1
        }
        self._join_linked(links)

        # Only now, because offsets that a person set in ELAN outrank a guess from equal lengths.
        for one, other in conversions:
            if _gap(one, other) <= settings.max_padding_ms:
                self._clocks.join(one, other)

        self.of_take = self._ranked(links)
        self.take_of = {file: best for best, group in self.of_take.items() for file in group}

    def offset(self, start: MediaFile, end: MediaFile) -> int | None:
        """What to add to a time in one rendition to get the other's, if that is known."""
        return self._clocks.offset(start, end)

    def _conversions(self) -> Iterator[tuple[MediaFile, MediaFile]]:
        """Pairs of files with one name and a like length."""
        named = grouped(
            ((file.place.collection_key, rendition_stem(file.file_name)), file)
            for file in self._files.media
        )
        for group in named.values():
            if len(group) == 1:
                continue

            for beside in grouped((file.place.home, file) for file in group).values():
                for one, other in combinations(beside[:MAX_SHARING], 2):
                    if self._is_conversion(one, other):
                        yield one, other

            # Apart, the name must be the recording's own and each format must occur once.
            if len({file.extension for file in group}) == len(group):
                for one, other in combinations(group, 2):
                    if self._is_distant_conversion(one, other):
                        yield one, other

    def _is_conversion(self, one: MediaFile, other: MediaFile) -> bool:
        if one.place.annotates != other.place.annotates or _in_other_sessions(one, other):
            return False
        if one.extension != other.extension:
            longer_ms = max(one.media.duration_ms, other.media.duration_ms)
            share_ms = self._settings.max_rendition_gap * longer_ms
            return _gap(one, other) <= max(share_ms, self._settings.max_padding_ms)

        is_remade = (
            one.name.stem != other.name.stem or one.media.sample_rate != other.media.sample_rate
        )
        return is_remade and _gap(one, other) <= self._settings.max_padding_ms

    def _is_distant_conversion(self, one: MediaFile, other: MediaFile) -> bool:
        return (
            _gap(one, other) <= self._settings.max_padding_ms
            and not is_stock(one.name.core)
            and not are_sibling_folders(one.place, other.place)
            and self._is_conversion(one, other)
        )

    def _trusted(self, source: TranscriptFile, links: Sequence[Link]) -> list[Linked]:
        """The links that lead to one nearby file each, less any left over from a template."""
        near = [
            (link.found[0], link)
            for link in links[:MAX_SHARING]
            if link.is_near and len(link.found) == 1
        ]
        if len(near) < 2:
            return near

        own = [file for file, _ in near if file.name.core in source.name.forms] or [near[0][0]]
        return [(file, link) for file, link in near if not self._is_another(file, own[0])]

    def _is_another(self, file: MediaFile, own: MediaFile) -> bool:
        if file.name.core == own.name.core:
            return are_sibling_folders(file.place, own.place)
        return (
            are_siblings(file.name.core, own.name.core)
            or _in_other_sessions(file, own)
            or bool(self._files.namesakes(file))
        )

    def _join_linked(self, links: Mapping[TranscriptFile, list[Link]]) -> None:
        """Join a video or an MP3 to the audio that it is played with, or was extracted to."""
        pairs = [
            (parent, link.found[0])
            for own_links in links.values()
            for link in own_links
            if len(link.found) == 1
            for parent in link.extracted_from
            if parent.place.home == link.found[0].place.home
            and not self._is_another(parent, link.found[0])
        ]
        for together in self.played_together.values():
            best = min((file for file, _ in together), key=_quality)
            pairs += [(file, best) for file, _ in together if _is_other_format(file, best)]

        # One video played with several different recordings is a rendition of none of them.
        partners = grouped((self._takes.leader(lesser), better) for lesser, better in pairs)
        joins = [
            (lesser, better[0])
            for lesser, better in partners.items()
            if len({self._takes.leader(file) for file in better}) == 1
        ]
        for lesser, better_file in joins:
            self._takes.join(lesser, better_file)

        for together in self.played_together.values():
            for (one, one_link), (other, other_link) in combinations(together, 2):
                if self._takes.leader(one) is self._takes.leader(other):
                    self._clocks.join(one, other, other_link.origin_ms - one_link.origin_ms)

    def _ranked(
        self, links: Mapping[TranscriptFile, list[Link]]
    ) -> dict[MediaFile, list[MediaFile]]:
        ends = grouped(
            (self._takes.leader(file), (file, source.transcript.end_ms + link.origin_ms))
            for source in links
            for file, link in self._trusted(source, links[source])
        )

        takes = {}
        for leader, group in grouped((self._takes.leader(f), f) for f in self._files.media).items():
            if len(group) > 1:
                linked_ends = ends.get(leader, [])[:MAX_SHARING]
                group.sort(key=lambda file: self._rank(file, linked_ends))
            takes[group[0]] = group
        return takes

    def _rank(self, file: MediaFile, ends: list[tuple[MediaFile, int]]) -> tuple[object, ...]:
        """First a known offset to the annotations, then room for them all, then quality."""
        unknown = overruns = 0
        for linked, end_ms in ends:
            offset = self.offset(linked, file)
            if offset is None:
                unknown += 1
            elif end_ms + offset > file.media.duration_ms + self._settings.max_overrun_ms:
                overruns += 1

        is_apart = file.place.home not in self._files.transcripts_at
        return unknown, overruns, _quality(file), is_apart, len(file.media.path)


def _quality(file: MediaFile) -> tuple[bool, bool, int]:
    """Lower is better."""
    return not file.media.is_lossless, file.media.is_video, -file.media.sample_rate


def _gap(one: MediaFile, other: MediaFile) -> int:
    return abs(one.media.duration_ms - other.media.duration_ms)


def _in_other_sessions(one: MediaFile, other: MediaFile) -> bool:
    return bool(one.media.session and other.media.session not in ("", one.media.session))


def _is_other_format(file: MediaFile, best: MediaFile) -> bool:
    """Whether a file played with `best` is a rendition, and not a second recorder's own sound."""
    if file.role != best.role:
        return False
    if file.media.is_video or best.media.is_video:
        return file.media.is_video != best.media.is_video
    return file.extension != best.extension and file.name.tokens == best.name.tokens
