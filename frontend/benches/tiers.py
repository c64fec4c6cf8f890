from django.db.models import Q, QuerySet, Sum
from django.http import HttpRequest

from corpus.gates import visible_to
from corpus.models import AnnotationFile, Tier
from corpus.pipeline.wording import counted
from frontend.pages import PAGE_ROWS, is_accepted, telling_why_not
from review import evidence, queues, tier_choice
from review.decisions import verdict_of
from review.desk import Answer

_AUTOMATIC = "?"  # in the list of translation tiers, whose other values are positions


def listed(request: HttpRequest, rows: QuerySet[Tier]) -> dict[str, object]:
    related = rows.select_related("annotation_file__file", "annotation_file__collection")
    paired = Q(annotation_file__state=AnnotationFile.State.PAIRED)
    speech = queues.doubtful_tiers().filter(
        paired, annotation_file__collection__in=visible_to(request.user)
    )
    return {
        "rows": related.defer("annotation_file__file__facts")[:PAGE_ROWS],
        "speech_ms": speech.aggregate(ms=Sum("speech_ms", default=0))["ms"],
    }


def shown(request: HttpRequest, tier: Tier) -> dict[str, object]:
    annotated = tier.annotation_file
    excerpt = evidence.Excerpt([], [])
    with telling_why_not(request):
        excerpt = evidence.excerpt_of(tier)

    alike, different = tier_choice.same_layout(tier)
    return {
        "tier": tier,
        "annotated": annotated,
        "recording": annotated.recording,
        "samples": [(one, one.span.shifted(annotated.origin_ms)) for one in excerpt.samples],
        "spans": [span.shifted(annotated.origin_ms) for span in excerpt.spans],
        "siblings": annotated.tiers.filter(annotations__gt=0).order_by("position"),
        "alike": alike,
        "previews": evidence.previews(alike),
        "different": different,
        "unlocks_ms": sum(one.speech_ms for one in (tier, *alike) if one.annotation_file.recording),
        "automatic": _AUTOMATIC,
    }


def answer(request: HttpRequest, tier: Tier) -> Answer:
    form = request.POST
    names = {
        str(position): name
        for position, name in tier.annotation_file.tiers.values_list("position", "name")
    }
    ticked = form.getlist("tier") if is_accepted(request) else []
    chosen = sorted(names[one] for one in ticked if one in names)

    marked = form.get("translation", _AUTOMATIC) if chosen else _AUTOMATIC
    choice = tier_choice.Choice(chosen, None if marked == _AUTOMATIC else names.get(marked, ""))

    # Just those that the person was shown, and that are still waiting.
    previewed = set(form.get("previewed", "").split()) if form.get("everywhere") else set()
    also = [one for one in tier_choice.same_layout(tier)[0] if str(one.pk) in previewed]

    summary = f"Accepted {', '.join(chosen)}" if chosen else f"Rejected {tier.name}"
    return Answer(
        verdict=verdict_of(tier.name in chosen),
        summary=summary + (f", and {counted(len(also), 'more tier')} like it" if also else ""),
        content=(choice, bool(also)),
        apply=lambda action: tier_choice.choose_tiers(action, tier, choice, also),
    )
