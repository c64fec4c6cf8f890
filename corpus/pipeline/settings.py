"""Every number of the method, in one object that `settings.toml` can change."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from corpus.pipeline.alignment.settings import AlignmentSettings
from corpus.pipeline.audio.settings import AudioSettings
from corpus.pipeline.checks.settings import CheckSettings
from corpus.pipeline.contact.settings import ContactSettings
from corpus.pipeline.diarization.settings import ClipSettings, DiarizationSettings
from corpus.pipeline.errors import Refusal
from corpus.pipeline.pairing.settings import PairingSettings
from corpus.pipeline.quality.settings import QualitySettings
from corpus.pipeline.realignment.settings import RealignmentSettings
from corpus.pipeline.repeats.settings import RepeatSettings
from corpus.pipeline.text import nfc
from corpus.pipeline.tiers.settings import TierSettings

Share = Annotated[float, Meta(ge=0, lt=0.5)]


class SegmentSettings(Struct, frozen=True, forbid_unknown_fields=True):
    long_seconds: Annotated[float, Meta(gt=0)] = 30.0
    max_seconds: Annotated[float, Meta(gt=0, le=600)] = 600.0


class SplitSettings(Struct, frozen=True, forbid_unknown_fields=True):
    dev_share: Share = 0.05
    test_share: Share = 0.10
    min_dev_minutes: Annotated[float, Meta(ge=0)] = 5.0


class UnlabelledSettings(Struct, frozen=True, forbid_unknown_fields=True):
    from_partly_transcribed: bool = False


class CollectionSettings(Struct, frozen=True, forbid_unknown_fields=True):
    tiers: TierSettings


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    pairing: PairingSettings = field(default_factory=PairingSettings)
    tiers: TierSettings = field(default_factory=TierSettings)
    segments: SegmentSettings = field(default_factory=SegmentSettings)
    checks: CheckSettings = field(default_factory=CheckSettings)
    alignment: AlignmentSettings = field(default_factory=AlignmentSettings)
    realignment: RealignmentSettings = field(default_factory=RealignmentSettings)
    contact: ContactSettings = field(default_factory=ContactSettings)
    repeats: RepeatSettings = field(default_factory=RepeatSettings)
    unlabelled: UnlabelledSettings = field(default_factory=UnlabelledSettings)
    diarization: DiarizationSettings = field(default_factory=DiarizationSettings)
    clips: ClipSettings = field(default_factory=ClipSettings)
    quality: QualitySettings = field(default_factory=QualitySettings)
    audio: AudioSettings = field(default_factory=AudioSettings)
    splits: SplitSettings = field(default_factory=SplitSettings)
    collections: dict[str, CollectionSettings] = field(default_factory=dict)

    def tiers_of(self, collection: str) -> TierSettings:
        for name, own in self.collections.items():
            if nfc(name).casefold() == nfc(collection).casefold():
                return own.tiers
        return self.tiers


def load_settings(path: Path) -> Settings:
    """The defaults, changed by the file if there is one."""
    if not path.exists():
        return Settings()

    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        msgspec.convert(written, Settings)  # so that a mistake is reported where it was written
    except (ValueError, msgspec.ValidationError) as error:
        raise Refusal(f"{path}: {error}") from error

    for own in written.get("collections", {}).values():
        own["tiers"] = _overlaid(written.get("tiers", {}), own["tiers"])
    return msgspec.convert(written, Settings)


def _overlaid(general: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A collection's values replace the general ones, and its lists add to them."""
    lists = {key: general.get(key, []) + own[key] for key in own if isinstance(own[key], list)}
    return general | own | lists
