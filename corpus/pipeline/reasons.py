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
    DOUBTFUL = "doubtful", "Checks cast doubt on a segment", "Listen and decide.", "Segments"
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
    SENT = "sent", "Sent to review by a person", "Listen and decide.", "Segments"
    CONFLICT = (
        "conflict",
        "Versions of the transcript disagree",
        "Choose a version.",
        "Versions",
    )
    REJECTED = "rejected", "Rejected by a person", "It can be accepted on its recording's page."
    FAILS_CHECKS = (
        "fails_checks",
        "A segment fails its checks",
        "Mend it on its recording's page, or dismiss a check for the collection.",
        "Collections",
    )
    FROM_DRAFT = (
        "from_draft",
        "It began as a machine's draft, and is in a dev or test session",
        "Nothing to do: a model must not be tested on its own guesses.",
    )
    SUPERSEDED = (
        "superseded",
        "Transcribed here, and now otherwise in an annotation file",
        "The file's line waits beside it for review. Rejecting that brings this one back.",
        "Segments",
    )
    REPLACED = "replaced", "Replaced by a correction"
    TOO_LONG = (
        "too_long",
        "An annotation is too long to be a clip",
        "Split it in ELAN. The limit is max_seconds under [segments] in settings.toml.",
    )
    OUTSIDE = "outside", "An annotation lies outside the recording", "Correct its times in ELAN."
    PLACEHOLDER = (
        "placeholder",
        "Marked as a pause or as not understood",
        "Nothing to do: it has no speech text.",
    )
    OVERLAP = "overlap", "Untranscribed, with people speaking at once", "Nothing to do."
    TOO_SHORT = "too_short", "Untranscribed, and too short for a clip", "Nothing to do."

    # The time of a recording that no segment covers.
    TIER_DOUBTFUL = "tier_doubtful", "A tier is doubtful", "Listen and decide.", "Tiers"
    MISALIGNED = (
        "misaligned",
        "The annotations run past the end of the recording",
        "The wrong recording is the usual cause: check the pairing.",
        "Pairings",
    )
    MISTIMED = (
        "mistimed",
        "An annotation file seems out of time with its recording",
        "Hear the correction that is proposed, and decide.",
        "Timings",
    )
    PAIRING_DOUBTFUL = (
        "pairing_doubtful",
        "An annotation file may belong to this recording",
        "Choose its recording.",
        "Pairings",
    )
    BETWEEN = "between", "Between annotations", "Nothing to do: no transcribed line covers it."
    UNTRANSCRIBED_SPEECH = (
        "untranscribed_speech",
        "Untranscribed speech in transcribed recordings",
        "Transcribe it, or set from_partly_transcribed under [unlabelled] in settings.toml.",
    )
    NO_TRANSCRIPTION = (
        "no_transcription",
        "No tier is a transcription, and it is not diarized yet",
        "If a tier is one, accept it on the recording's page. A full build diarizes it.",
    )
    UNANNOTATED = (
        "unannotated",
        "No annotation file, and not diarized yet",
        "Build without --only labelled, with the models that `tiercel models` fetches.",
    )
    SILENCE = "silence", "No speech was found", "Nothing to do: pauses, noise or music."

    # One subset of a recording.
    OTHER_SUBSET = "other_subset", "Not in the subset asked for", "Build without --only."
    NOT_IN_RELEASE = (
        "not_in_release",
        "Ready, but not in this release",
        "Its recipe left it out, or it was decided too late for it.",
    )
    OTHER_COLLECTION = "other_collection", "Not in a collection asked for"
    OTHER_LANGUAGE = "other_language", "Not in a language asked for"
    OTHER_DOMAIN = "other_domain", "Not in a domain asked for"
    OTHER_CLIPS = "other_clips", "Not of the length or quality asked for, or not checked"
    SHARED_SPEAKER = "shared_speaker", "Its speaker is in another split"
    FEW_HOURS = "few_hours", "Its language has fewer hours than asked for"
    HELD_OUT = (
        "held_out",
        "Untranscribed audio of a dev or test session",
        "Nothing to do: it must never be trained on.",
    )
    SPLIT_CLASH = (
        "split_clash",
        "It joins training audio with dev or test audio",
        "Part the sessions again, take out the copy, or build with --new-splits.",
    )
    NOISY = (
        "noisy",
        "Too much noise or echo",
        "Overrule it on the recording's page, or change the [quality] limits in settings.toml.",
    )
    BORDERLINE = "borderline", "Perhaps too much noise or echo", "Listen and decide.", "Quality"

    # Rights, and other facts about a whole recording.
    GONE = "gone", "No longer in the folder", "Put it back, and its decisions return with it."
    DAMAGED = "damaged", "The recording is damaged", "Replace it with a sound copy."
    REMOVED = "removed", "Removed on request", "Nothing to do: it stays out for good."
    ON_HOLD = (
        "on_hold",
        "Someone has asked for its removal",
        "A steward upholds or declines the request.",
    )
    CONSENT = (
        "consent",
        "A consent recording",
        "It is never corpus material. If its name misled, correct is_consent to no.",
        "Metadata",
    )
    SIGN_LANGUAGE = "sign_language", "Sign language", "Nothing to do: it holds no speech."
    ORAL_TRANSLATION = (
        "oral_translation",
        "An oral translation",
        "Nothing to do: it is not in the recorded language.",
    )
    CLOSED = (
        "closed",
        "Subscriber or closed access",
        "If its terms have changed, correct its access. The --access option fills only gaps.",
        "Metadata",
    )
    EMBARGOED = (
        "embargoed",
        "Under an embargo",
        "Build again when it has ended. The date is among its collection's rights.",
        "Collections",
    )
    WITHHELD_DOMAIN = (
        "withheld_domain",
        "Its collection withholds this kind of speech",
        "Nothing to do, unless its genre is wrong.",
        "Collections",
    )
    LICENCE_FORBIDS = (
        "licence_forbids",
        "Its licence does not allow a corpus of clips",
        "Record a permission among its collection's rights, or correct the licence.",
        "Collections",
    )
    NO_PERMISSION = (
        "no_permission",
        "Its permission does not cover both redistribution and training",
        "Record a licence or a wider permission among its collection's rights.",
        "Collections",
    )
    NO_SYNTHESIS = (
        "no_synthesis",
        "No permission for voice synthesis",
        "No licence covers it. Record a permission among its collection's rights.",
        "Collections",
    )
    ACCESS_UNMAPPED = (
        "access_unmapped",
        "The access terms were not understood",
        "Say what the terms mean. The --access option fills only gaps.",
        "Terms",
    )
    NO_RIGHTS = (
        "no_rights",
        "No access level and no licence",
        "Give them in its metadata or its collection's rights, or pass --access and --licence.",
        "Metadata",
    )
    NO_ACCESS = (
        "no_access",
        "No access level",
        "Give it in its metadata or its collection's rights, or pass --access.",
        "Metadata",
    )
    NO_LICENCE = (
        "no_licence",
        "No licence",
        "Give it in its metadata or its collection's rights, or pass --licence.",
        "Metadata",
    )
    LANGUAGE_AMBIGUOUS = (
        "language_ambiguous",
        "The language's name fits several languages",
        "Give its ISO code or glottocode with --language or in the sheet, or choose it.",
        "Languages",
    )


# Such a recording is no corpus material.
EXCLUSIONS = (
    Reason.GONE,
    Reason.DAMAGED,
    Reason.REMOVED,
    Reason.CONSENT,
    Reason.SIGN_LANGUAGE,
    Reason.ORAL_TRANSLATION,
)
# These leave out all of a recording, whatever its segments' own reasons are.
FINAL = (*EXCLUSIONS, Reason.CLOSED)
# What any recording has around its speech.
GAPS = (Reason.BETWEEN, Reason.SILENCE)
SEGMENT_REVIEW = (
    Reason.NO_SPEECH,
    Reason.DOUBTFUL,
    Reason.NAMES_PERSON,
    Reason.CHANGED,
    Reason.SENT,
)
# A bar on the recording comes before these, since it is what keeps their time out.
WANTED = (Reason.READY, Reason.UNANNOTATED, Reason.NO_TRANSCRIPTION)
# The recording's file cannot be heard, but may come back.
LOST = (Reason.GONE, Reason.DAMAGED)
