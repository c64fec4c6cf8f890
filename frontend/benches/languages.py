from django.db.models import Count, QuerySet, Sum
from django.http import HttpRequest

from corpus.catalogue.rulings import OF_ITS_OWN
from corpus.models import Recording
from corpus.pipeline import languages
from corpus.pipeline.errors import Refusal
from frontend.pages import page_of
from review import decisions, evidence
from review.desk import Answer


def listed(request: HttpRequest, rows: QuerySet[Recording]) -> dict[str, object]:
    page = page_of(request, rows.select_related("session__collection"))
    return {"page": page, "rows": page.rows}


def shown(request: HttpRequest, recording: Recording) -> dict[str, object]:
    namesakes = Recording.objects.filter(
        session__collection=recording.session.collection_id, language_name=recording.language_name
    )
    candidates = map(languages.by_code, recording.language_candidates)
    return {
        "recording": recording,
        "samples": evidence.clip_samples(recording),
        "candidates": list(filter(None, candidates)),
        "of_its_own": OF_ITS_OWN,
        **namesakes.aggregate(count=Count("pk"), ms=Sum("duration_ms")),
    }


def answer(request: HttpRequest, recording: Recording) -> Answer:
    if not recording.language_candidates:
        raise Refusal("Its language is settled. A steward can correct it under Metadata.")

    code = request.POST.get("other", "").strip() or request.POST.get("code", "")
    language = languages.by_code(code)
    if not language and code != OF_ITS_OWN:
        raise Refusal("Choose a language, or give its ISO 639-3 code or glottocode.")

    collection, name = recording.session.collection, recording.language_name
    verdict = language.code if language else code
    return Answer(
        verdict=verdict,
        summary=f"{name} is {language.name if language else 'a language in its own right'}",
        content=None,
        apply=lambda action: decisions.settle_language(action, collection, name, verdict),
    )
