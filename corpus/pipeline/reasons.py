"""Every reason for which a second of an archive is not in its release."""

from enum import StrEnum


class Reason(StrEnum):
    """Each has a label, advice, and the page where a person can settle it, if there is one."""

    label: str
    advice: str
    page: str

    def __new__(cls, code: str, label: str = "", advice: str = "", page: str = "") -> "Reason":
        member = str.__new__(cls, code)
        member._value_ = code
        member.label, member.advice, member.page = label, advice, page
        return member

    READY = "ready", "Ready for release"

    # One segment. Where segments overlap, their time counts under the first reason here.
    UNCHECKED = "unchecked", "Not checked yet", "Build again."
    NO_SPEECH = (
        "no_speech",
        "Transcribed, but no speech was detected",
        "It may be song or soft speech: listen and decide.",
        "Segments",
    )
    NAMES_PERSON = (
        "names_person",
        "The text names a participant",
        "Decide whether it may be released.",
        "Segments",
    )
    CHANGED = (
        "changed",
        "Changed since a person decided",
        "Listen and decide again.",
        "Segments",
    )
    CONFLICT = (
        "conflict",
        "Versions of the transcript disagree",
        "Choose a version.",
        "Versions",
    )
    REJECTED = "rejected", "Rejected by a person", "It can be accepted on its recording's page."
    TOO_LONG = (
        "too_long",
        "An annotation is too long to be a clip",
        "Split it in ELAN. The limit is max_seconds under [segments].",
    )
    OUTSIDE = "outside", "An annotation lies outside the recording", "Correct its times in ELAN."
    PLACEHOLDER = (
        "placeholder",
        "Marked as a pause or as not understood",
        "Nothing to do: it has no speech text.",
    )

    # The time of a recording that no segment covers.
    TIER_DOUBTFUL = "tier_doubtful", "A tier is doubtful", "Listen and decide.", "Tiers"
    MISALIGNED = (
        "misaligned",
        "The annotations run past the end of the recording",
        "The wrong recording is the usual cause: check the pairing.",
        "Pairings",
    )
    PAIRING_DOUBTFUL = (
        "pairing_doubtful",
        "An annotation file may belong to this recording",
        "Choose its recording.",
        "Pairings",
    )
    BETWEEN = "between", "Between annotations", "Nothing to do: pauses and untranscribed stretches."
    NO_TRANSCRIPTION = (
        "no_transcription",
        "No tier was taken for a transcription",
        "If one is, accept it on the recording's page.",
    )
    UNANNOTATED = (
        "unannotated",
        "No annotation file",
        "Transcribe it in ELAN, save the file beside it and build again.",
    )

    # Rights, and other facts about a whole recording.
    GONE = "gone", "No longer in the folder", "Put it back, and its decisions return with it."
    DAMAGED = "damaged", "The recording is damaged", "Replace it with a sound copy."
    CONSENT = "consent", "A consent recording", "Nothing to do: it is never corpus material."
    SIGN_LANGUAGE = "sign_language", "Sign language", "Nothing to do: it holds no speech."
    ORAL_TRANSLATION = (
        "oral_translation",
        "An oral translation",
        "Nothing to do: it is not in the recorded language.",
    )
    CLOSED = (
        "closed",
        "Subscriber or closed access",
        "--access cannot open it. If the terms have changed, correct its access.",
        "Metadata",
    )
    ACCESS_UNMAPPED = (
        "access_unmapped",
        "The access terms were not understood",
        "--access cannot open it. Say what the terms mean.",
        "Terms",
    )
    NO_RIGHTS = (
        "no_rights",
        "No access level and no licence",
        "Pass --access and --licence, complete the sheet, or correct the recordings.",
        "Metadata",
    )
    NO_ACCESS = (
        "no_access",
        "No access level",
        "Pass --access, complete the sheet, or correct the recordings.",
        "Metadata",
    )
    NO_LICENCE = (
        "no_licence",
        "No licence",
        "Pass --licence, complete the sheet, or correct the recordings.",
        "Metadata",
    )
    LANGUAGE_AMBIGUOUS = (
        "language_ambiguous",
        "The language's name fits several languages",
        "Give its ISO code or glottocode with --language or in the sheet, or choose it.",
        "Languages",
    )


# These leave out all of a recording, whatever its segments' own reasons are.
FINAL = (
    Reason.GONE,
    Reason.DAMAGED,
    Reason.CONSENT,
    Reason.SIGN_LANGUAGE,
    Reason.ORAL_TRANSLATION,
    Reason.CLOSED,
)
SEGMENT_REVIEW = (Reason.NO_SPEECH, Reason.NAMES_PERSON, Reason.CHANGED)
