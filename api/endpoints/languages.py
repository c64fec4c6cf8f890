"""Languages, with their words and characters."""

from django import forms
from msgspec import Struct
from rest_framework.request import Request

from api import shapes
from api.bodies import shaped
from api.endpoints.statistics import census_for
from api.paging import Page, PageForm, by_position
from api.routing import Routes
from corpus import accounting
from corpus.pipeline import languages
from corpus.search.recordings import visible_recordings
from corpus.statistics import portraits
from corpus.statistics.census import Census, LanguageForm
from corpus.statistics.scope import Scope, ScopeForm, cleaned, text_field
from review import permissions

routes = Routes("Languages")


class WordForm(forms.Form):
    q = text_field("Part of the word, in any case, with or without diacritics.")


class Language(shapes.LanguageFacts):
    """`train`, `dev`, `test` and `unlabelled` are hours."""

    hours: float
    train: float
    dev: float
    test: float
    unlabelled: float
    segments: int
    bin: str
    covered_by: list[str]


class Untranscribed(Struct):
    recording_id: int
    path: str
    ms: int


class LanguageDetail(shapes.LanguageFacts):
    """`gains` and `worth_transcribing` say what would add most data next."""

    endangerment: str
    other_names: list[str]
    deposited_as: list[str]
    totals: shapes.Totals
    speakers: int
    credits: list[shapes.Credit]
    gains: list[shapes.Stretch]
    worth_transcribing: list[Untranscribed]
    data_credit: str


class Word(Struct):
    word: str
    count: int


class Grapheme(Struct):
    text: str
    names: str
    count: int
    is_rare: bool
    looks_like: list[str]


@routes("GET /languages/", ScopeForm, LanguageForm, PageForm, is_public=True)
def list_languages(request: Request) -> Page[Language]:
    """Languages with their hours."""
    rows = census_for(request).chosen_languages(**cleaned(LanguageForm(request.query_params)))
    return by_position(request, rows, lambda row: shaped(row, Language))


@routes("GET /languages/<slug:code>/")
def get_language(request: Request, code: str) -> LanguageDetail:
    """A language's names, codes, hours and credits."""
    user = request.user
    found = permissions.language(request.user, code)
    scope = Scope(language=code)
    recordings = visible_recordings(user).filter(language=found)
    untranscribed = [
        Untranscribed(one.recording_id, one.recording.file.path, one.ms)
        for one in portraits.worth_transcribing(user, found)
    ]
    return shaped(
        found,
        LanguageDetail,
        other_names=languages.other_names(code),
        deposited_as=portraits.names_of(recordings),
        totals=Census(user, scope).totals,
        speakers=len(portraits.speakers_in(user, scope)),
        credits=shapes.credits_of(recordings),
        gains=shapes.stretches(portraits.gains(accounting.account_of(scope.tallies(user)))),
        worth_transcribing=untranscribed,
        data_credit=languages.CREDIT,
    )


@routes("GET /languages/<slug:code>/words/", WordForm, PageForm)
def list_words(request: Request, code: str) -> Page[Word]:
    """A language's words, commonest first."""
    holding = cleaned(WordForm(request.query_params))["q"]
    words = portraits.words_of(request.user, permissions.language(request.user, code), holding)
    return by_position(request, words, lambda pair: Word(*pair))


@routes("GET /languages/<slug:code>/characters/", PageForm)
def list_characters(request: Request, code: str) -> Page[Grapheme]:
    """A language's graphemes, commonest first, with the rare and look-alike ones marked."""
    graphemes = portraits.graphemes_of(request.user, permissions.language(request.user, code))
    return by_position(request, graphemes, lambda one: shaped(one, Grapheme))
