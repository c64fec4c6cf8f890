from django.db.models import Q, QuerySet, Sum
from django.http import HttpRequest

from corpus.gates import visible_to
from corpus.models import AnnotationFile, Tier
from experiments.matching.evidence import fits_of_tiers
from frontend.pages import PAGE_ROWS, is_accepted, telling_why_not, whole_number
from review import answers, cases, evidence, queues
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

    case, fits = cases.of_tier(tier, excerpt), fits_of_tiers(annotated)
    return {
        **vars(case),
        "fits": [(one, fits[one.pk]) for one in case.siblings if one.pk in fits],
        "tier": tier,
        "annotated": annotated,
        "recording": annotated.recording,
        "automatic": _AUTOMATIC,
    }


def answer(request: HttpRequest, tier: Tier) -> Answer:
    form = request.POST
    names = {
        str(position): name
        for position, name in tier.annotation_file.tiers.values_list("position", "name")
    }
    ticked = form.getlist("tier") if is_accepted(request) else []
    chosen = [names[one] for one in ticked if one in names]

    marked = form.get("translation", _AUTOMATIC)
    translation = None if marked == _AUTOMATIC else names.get(marked, "")

    previewed = form.get("previewed", "").split() if form.get("everywhere") else []
    return answers.on_tier(tier, chosen, translation, set(map(whole_number, previewed)))
