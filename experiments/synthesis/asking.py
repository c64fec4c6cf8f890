"""What a signed-in user asks of synthesis, on a page or through the API."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from corpus.models import Release, User
from corpus.pipeline.errors import Refusal
from experiments.runs.asking import require_may_name
from experiments.runs.outside import place_named
from experiments.runs.selectors import runs_for
from experiments.runs.sources import Source
from experiments.runs.starting import Order
from experiments.synthesis import starting
from experiments.synthesis.models import Judges, System


@dataclass(frozen=True)
class Asked:
    """The user is a steward of all of the release."""

    user: User
    release: Release
    languages: Sequence[str]
    name: str
    recogniser: str

    def train(self, model: str, settings: Mapping[str, object], labeller: int | None) -> System:
        require_may_name(self.user, model)
        order = starting.training_order(
            Source(self.release), model, self.languages, settings, runs_for(self.user), labeller
        )
        return starting.start_system(*self._completed(order))

    def score(self, model: str = "", place: str = "", is_real: bool = False) -> System:
        if sum(map(bool, (model.strip(), place.strip(), is_real))) != 1:
            raise Refusal("Give one thing to score: files, a model or the real recordings.")
        if place.strip() and not self.user.is_superuser:
            raise Refusal("Only an admin can name a folder on the server. Send a ZIP file.")

        require_may_name(self.user, model)
        order, judges = self._scoring(model)
        if place.strip():
            return starting.start_outside(order, judges, place_named(place))
        return starting.start_system(order, judges)

    def score_upload(self, content: Iterable[bytes], file_name: str) -> System:
        from experiments.synthesis import sound

        order, judges = self._scoring("")
        with sound.scratch() as scratch:
            file = scratch / "upload"
            with file.open("wb") as written:
                written.writelines(content)
            return starting.start_outside(order, judges, file, file_name)

    def _scoring(self, model: str) -> tuple[Order, Judges]:
        source, runs = Source(self.release), runs_for(self.user)
        return self._completed(starting.scoring_order(source, model, self.languages, {}, runs))

    def _completed(self, order: Order) -> tuple[Order, Judges]:
        require_may_name(self.user, self.recogniser)
        judges = starting.judges_for(order, self.recogniser, runs_for(self.user))
        return replace(order, name=self.name, author=self.user), judges
