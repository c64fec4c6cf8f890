"""What a user can change about hearing contact languages."""

from msgspec import Struct

from corpus.pipeline.contact.kinship import CONTACTS


class ContactSettings(Struct, frozen=True, forbid_unknown_fields=True):
    listen: bool | None = None  # by default, wherever the alignment checks are on
    model: str = "openai/whisper-base"
    languages: tuple[str, ...] = (
        *("English", "French", "Spanish"),
        *("Portuguese", "Indonesian", "Russian"),
    )

    def __post_init__(self) -> None:
        audible = [name for name, contact in CONTACTS.items() if contact.code]
        for name in self.languages:
            if name.strip().title() not in audible:
                raise ValueError(f"{name!r} is not among the languages {', '.join(audible)}")

    @property
    def sought(self) -> list[str]:
        return sorted({name.strip().title() for name in self.languages})
