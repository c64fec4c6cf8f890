"""Choosing recordings, by the filters of statistics and a few of their own."""

from dataclasses import dataclass, replace
from typing import Self

from django import forms
from django.db.models import Q, QuerySet, Sum
from django.http import QueryDict

from corpus import accounting
from corpus.gates import Role, sees_everything, visible_to
from corpus.models import Recording, ShardPart, Total
from corpus.pipeline.reasons import Reason
from corpus.pipeline.search.forms import skeleton
from corpus.pipeline.text import nfc
from corpus.statistics.scope import ANY, Asker, Scope, cleaned, id_field, text_field


class RecordingForm(forms.Form):
    q = text_field("Part of its path, its session's name or its language's, in any case.")
    session = id_field("A session's id.")
    genre = text_field("Its genre, as written.")
    terms = text_field("Its access terms, as written.")


@dataclass(frozen=True)
class Selection:
    scope: Scope
    q: str = ""
    session: int | None = None
    genre: str = ""
    terms: str = ""

    @classmethod
    def parse(cls, query: QueryDict) -> Self:
        scope = Scope.parse(query)
        if scope.outcome == Reason.NOT_IN_RELEASE:
            scope = replace(scope, outcome=Reason.READY, release=None)
        elif scope.outcome not in ("", Reason.READY):
            scope = replace(scope, release=None)  # a release does not record whose time it left out
        return cls(scope, **cleaned(RecordingForm(query)))

    def recordings(
        self, user: Asker, role: Role = Role.VIEWER, after: int = 0
    ) -> QuerySet[Recording]:
        """With `after`, only later ids, so that a deep page need not read the totals before it."""
        scope, own = self.scope, Q(pk__gt=after)
        fields = {
            "names__contains": skeleton(nfc(self.q)).strip(),
            "session": self.session,
            "genre": self.genre,
            "access_text": self.terms,
            "archive": scope.archive,
            "session__collection": scope.collection,
        }
        for name, value in fields.items():
            own &= Q((name, value)) if value else Q()

        # A recording that is not built yet has no totals, and should be found all the same.
        if scope.filters.keys() - {"archive", "collection", "release"}:
            live = replace(scope, release=None, outcome="" if scope.release else scope.outcome)
            totals = Total.objects.filter(tally__in=live.tallies(user), recording__gt=after)
            own &= Q(pk__in=totals.values("recording"))
        if scope.release:
            parts = ShardPart.objects.filter(shard__releases=scope.release)
            own &= Q(key__in=parts.values("recording_key"), archive__releases=scope.release)
        return visible_recordings(user, role).filter(own)

    def count(self, user: Asker) -> int | None:
        """None where it would take a scan of all recordings."""
        if self.session:
            return self.recordings(user).count()
        if self.q or self.genre or self.terms or self.scope.subset or self.scope.release:
            return None
        column = "recordings" if self.scope.outcome in ("", ANY) else "recordings_with"
        return int(self.scope.tallies(user).aggregate(count=Sum(column, default=0))["count"])


def visible_recordings(user: Asker, role: Role = Role.VIEWER) -> QuerySet[Recording]:
    recordings = Recording.objects.filter(session__collection__in=visible_to(user, role))
    return accounting.present(Recording.objects.all() if sees_everything(user) else recordings)
