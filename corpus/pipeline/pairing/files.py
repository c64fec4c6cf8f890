"""The archive's files, with their names and folders read once, and indexed for look-up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from corpus.pipeline.pairing.groups import grouped
from corpus.pipeline.pairing.model import Media, Role, Transcript
from corpus.pipeline.pairing.names import Name, Tokens, caseless, recording_name, transcript_name
from corpus.pipeline.pairing.places import Home, Place, place_of

# A clue shared by more files than this tells them apart no longer. The cap keeps time linear.
MAX_SHARING = 12


@dataclass(frozen=True, slots=True, eq=False)
class MediaFile:
    media: Media
    file_name: str
    name: Name
    place: Place

    @property
    def extension(self) -> str:
        return self.file_name.rpartition(".")[2].lower()

    @property
    def role(self) -> Role:
        if self.place.annotates and self.name.role == "source":
            return "respeaking"
        return self.name.role


@dataclass(frozen=True, slots=True, eq=False)
class TranscriptFile:
    transcript: Transcript
    file_name: str
    name: Name
    place: Place


class Files:
    def __init__(self, media: Sequence[Media], transcripts: Sequence[Transcript]) -> None:
        place = cache(place_of)
        self.recording_name = cache(recording_name)

        self.media: list[MediaFile] = []
        for item in sorted(media, key=lambda item: item.path):
            folder, _, name = item.path.rpartition("/")
            self.media.append(MediaFile(item, name, self.recording_name(name), place(folder)))

        self.transcripts: list[TranscriptFile] = []
        for text in sorted(transcripts, key=lambda text: text.path):
            folder, _, name = text.path.rpartition("/")
            self.transcripts.append(
                TranscriptFile(text, name, transcript_name(name), place(folder))
            )

        self.at_path = grouped((caseless(file.media.path), file) for file in self.media)
        self.media_at = grouped((file.place.home, file) for file in self.media)
        self.transcripts_at = grouped((file.place.home, file) for file in self.transcripts)

        self._named = grouped((form, file) for file in self.media for form in file.name.forms)
        self._named_at = grouped(
            ((file.place.home, form), file) for file in self.media for form in file.name.forms
        )
        self._named_in = grouped(
            ((file.place.collection_key, form), file)
            for file in self.media
            for form in file.name.forms
        )
        self._extending = grouped(
            ((file.place.home, start), file)
            for file in self.media
            for start in _beginnings(file.name.core)
        )
        self._transcripts_named = grouped(
            ((file.place.home, form), file) for file in self.transcripts for form in file.name.forms
        )

    def namesakes(self, file: MediaFile) -> list[TranscriptFile]:
        """The annotation files at a recording's home that are named for it."""
        for form in file.name.forms:
            if found := self._transcripts_named.get((file.place.home, form)):
                return found[:MAX_SHARING]
        return []

    def named_at(self, home: Home, form: Tokens) -> list[MediaFile]:
        return self._named_at.get((home, form), [])

    def named_near(self, place: Place, form: Tokens) -> list[MediaFile]:
        """The files of a name, from as wide a part of the archive as leaves few of them."""
        everywhere = self._named.get(form, [])
        if len(everywhere) <= MAX_SHARING:
            return everywhere

        in_collection = self._named_in.get((place.collection_key, form), [])
        if len(in_collection) <= MAX_SHARING:
            return in_collection
        return self.named_at(place.home, form)[:MAX_SHARING]

    def partly_named(self, home: Home, tokens: Tokens) -> Iterator[MediaFile]:
        """The files at a home whose name is the start of this one, or starts with it."""
        groups = [self.named_at(home, start) for start in _beginnings(tokens)]
        for group in [*groups, self._extending.get((home, tokens), [])]:
            if len(group) <= MAX_SHARING:
                yield from group


def _beginnings(tokens: Tokens) -> list[Tokens]:
    return [tokens[:length] for length in range(1, len(tokens))]
