"""Each queue's item with its evidence, and the answer that it takes."""

from typing import Annotated, Literal

from django import forms
from msgspec import Meta
from rest_framework.request import Request

from api import evidence
from api.bodies import Body, Id, Milliseconds, Text
from api.items import Answer, AuditForm, Item, Slug, answered, opened
from api.routing import Routes
from api.shapes import Outcome
from corpus.catalogue.rulings import OF_ITS_OWN
from corpus.models import Tier
from corpus.pipeline.spans import Span
from corpus.statistics.scope import cleaned, text_field
from experiments.drafts.selectors import is_drafted
from review import answers, desk, editing, permissions
from review.queues import LANGUAGES, PAIRINGS, QUALITY, SEGMENTS, TIERS, VERSIONS

routes = Routes("Review")


class PairingForm(forms.Form):
    q = text_field("Offer recordings with this in their path, in place of the machine's.")


class Verdict(Answer, kw_only=True):
    verdict: Literal["accept", "reject"]


class TierAnswer(Verdict, kw_only=True):
    tiers: Annotated[
        list[Text] | None,
        Meta(description="The names of the file's tiers to accept. By default, this one."),
    ] = None
    translation: Annotated[
        Text | None,
        Meta(description="The name of the tier that translates it. Empty says that none does."),
    ] = None
    also: Annotated[list[Id], Meta(description="Those of `alike` to decide the same way.")] = []


class Part(Body):
    start_ms: Milliseconds
    end_ms: Milliseconds
    text: Text
    speaker: Annotated[Text, Meta(description=f"A speaker's key, or `{editing.SOMEONE_ELSE}`.")]


class SegmentAnswer(Verdict, kw_only=True):
    parts: Annotated[
        list[Part], Meta(description="What takes its place: one corrects it, and more split it.")
    ] = []
    merge: Annotated[Text, Meta(description="The item's `following_seen`.")] = ""
    may_name: Annotated[bool, Meta(description="Insist, after `names_person`.")] = False


class PairingAnswer(Answer, kw_only=True):
    recording: Annotated[Text, Meta(description="A candidate's key. Empty says that it has none.")]


class VersionAnswer(Answer, kw_only=True):
    version: Annotated[Text, Meta(description="A version's key.")]


class LanguageAnswer(Answer, kw_only=True):
    code: Annotated[
        Text, Meta(description=f"ISO 639-3, a glottocode, or `{OF_ITS_OWN}` for one with neither.")
    ]


@routes("GET /review/tiers/<slug:slug>/", AuditForm)
def get_tier_item(request: Request, slug: Slug) -> Item[evidence.TierEvidence]:
    """A tier, with lines to read and hear, and the reasons for its score."""
    return opened(request, TIERS, slug, evidence.of_tier)


@routes("POST /review/tiers/<slug:slug>/answer/")
def answer_tier(request: Request, slug: Slug, body: TierAnswer) -> Outcome:
    """Say whether a tier is a transcription. For reviewers."""

    def read(tier: Tier) -> desk.Answer:
        named = [tier.name] if body.tiers is None else body.tiers
        chosen = named if body.verdict == "accept" else []
        return answers.on_tier(tier, chosen, body.translation, set(body.also))

    return answered(request, TIERS, slug, body, read)


@routes("GET /review/segments/<slug:slug>/", AuditForm)
def get_segment_item(request: Request, slug: Slug) -> Item[evidence.SegmentEvidence]:
    """A segment, with its neighbours and the checks that it failed."""
    return opened(request, SEGMENTS, slug, evidence.of_segment)


@routes("POST /review/segments/<slug:slug>/answer/")
def answer_segment(request: Request, slug: Slug, body: SegmentAnswer) -> Outcome:
    """Accept, reject, transcribe, correct, split or merge a segment. For reviewers."""
    parts = [
        editing.Typed(Span(one.start_ms, one.end_ms), one.text, one.speaker) for one in body.parts
    ]
    given = (body.verdict == "accept", parts, body.merge, body.may_name, is_drafted)
    return answered(request, SEGMENTS, slug, body, lambda row: answers.on_segment(row, *given))


@routes("GET /review/pairings/<slug:slug>/", PairingForm)
def get_pairing_item(request: Request, slug: Slug) -> Item[evidence.PairingEvidence]:
    """An annotation file, with the recordings that it may be about."""
    user, words = request.user, cleaned(PairingForm(request.query_params))["q"]
    return opened(request, PAIRINGS, slug, lambda row, _: evidence.of_pairing(row, user, words))


@routes("POST /review/pairings/<slug:slug>/answer/")
def answer_pairing(request: Request, slug: Slug, body: PairingAnswer) -> Outcome:
    """Say which recording an annotation file is about. For reviewers."""
    user, key = permissions.author(request.user), body.recording
    return answered(request, PAIRINGS, slug, body, lambda row: answers.on_pairing(row, key, user))


@routes("GET /review/versions/<slug:slug>/")
def get_version_item(request: Request, slug: Slug) -> Item[evidence.VersionEvidence]:
    """A recording's transcripts, and where they disagree."""
    return opened(request, VERSIONS, slug, lambda row, _: evidence.of_versions(row))


@routes("POST /review/versions/<slug:slug>/answer/")
def answer_version(request: Request, slug: Slug, body: VersionAnswer) -> Outcome:
    """Choose between a recording's transcripts. For reviewers."""
    key = body.version
    return answered(request, VERSIONS, slug, body, lambda row: answers.on_versions(row, key))


@routes("GET /review/quality/<slug:slug>/")
def get_quality_item(request: Request, slug: Slug) -> Item[evidence.QualityEvidence]:
    """A recording's noise and echo, with clips to hear."""
    return opened(request, QUALITY, slug, lambda row, _: evidence.of_quality(row))


@routes("POST /review/quality/<slug:slug>/answer/")
def answer_quality(request: Request, slug: Slug, body: Verdict) -> Outcome:
    """Say whether a recording is clear enough. For reviewers."""
    accept = body.verdict == "accept"
    return answered(request, QUALITY, slug, body, lambda row: answers.on_quality(row, accept))


@routes("GET /review/languages/<slug:slug>/")
def get_language_item(request: Request, slug: Slug) -> Item[evidence.LanguageEvidence]:
    """An ambiguous language name, with the languages that it may mean."""
    return opened(request, LANGUAGES, slug, lambda row, _: evidence.of_language(row))


@routes("POST /review/languages/<slug:slug>/answer/")
def answer_language(request: Request, slug: Slug, body: LanguageAnswer) -> Outcome:
    """Say which language a collection means by a name. For reviewers."""
    code = body.code
    return answered(request, LANGUAGES, slug, body, lambda row: answers.on_language(row, code))
