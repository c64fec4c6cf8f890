import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.tiers.choice import judge_collection
from corpus.pipeline.tiers.profile import TierProfile
from corpus.pipeline.tiers.settings import NameRule, TierSettings
from tests.builders import tier_verdicts
from tests.builders.eaf import EafTier, retexted, timed
from tests.builders.eaf_texts import (
    CYRILLIC,
    ENGLISH,
    GLOSSES,
    PHONETIC,
    SPOKEN,
    TRANSLATIONS,
    WORDS,
)
from tests.builders.tier_verdicts import DEFAULTS, kept

judge, profiles = tier_verdicts.judge, tier_verdicts.profiles

ROWS = timed(SPOKEN)
LATER = timed(SPOKEN[::-1], start=60_000)
REFERENCES = EafTier("ref", retexted(ROWS, [f"story.{n:03}" for n in range(8)]))


def beside(name, texts, **more):
    return EafTier(name, retexted(ROWS, texts), **more)


def test_a_toolbox_file_yields_its_text_tier_with_the_translation(judge):
    verdicts = judge(
        REFERENCES,
        EafTier("tx@Ana", SPOKEN, parent="ref"),
        EafTier("wd@Ana", WORDS, parent="tx@Ana"),
        EafTier("x@Ana", GLOSSES, parent="ref"),
        EafTier("nt@Ana", ["she points to the river", *[None] * 7], parent="ref"),
        EafTier("ft@Ana", ENGLISH, parent="ref"),
        EafTier("tx@Ben", []),
    )
    chosen = verdicts["tx@Ana"]
    assert kept(verdicts) == {"tx@Ana": "accept"}
    assert (chosen.speaker, chosen.translation, chosen.writing_system) == ("Ana", "ft@Ana", "Latn")


@pytest.mark.parametrize("name", ["Maria", "MB", "ref", "frase", "palabra"])
@pytest.mark.parametrize("texts", [SPOKEN, TRANSLATIONS["Spanish"]])
def test_a_lone_tier_of_sentences_is_accepted(judge, name, texts):
    assert kept(judge(EafTier(name, timed(texts)))) == {name: "accept"}


@pytest.mark.parametrize("name", ["default", "Tier 1"])
@pytest.mark.parametrize(
    ("texts", "participant", "decision"),
    [
        (SPOKEN, "", "accept"),
        (ENGLISH, "", "review"),
        (TRANSLATIONS["French"], "", "review"),
        (ENGLISH, "Ana", "accept"),
        ([f"uh {text}" for text in ENGLISH], "", "accept"),
    ],
)
def test_a_nameless_tier_in_a_contact_language_needs_a_sign_of_speech(
    judge, name, texts, participant, decision
):
    assert kept(judge(EafTier(name, timed(texts), participant=participant))) == {name: decision}


@pytest.mark.parametrize("name", ["tx", "transcription", "default"])
@pytest.mark.parametrize("step", [2000, 3000])
@pytest.mark.parametrize(
    "texts", [["ba", "ko"], ["hello world"] * 5, ["ngá mo", "wa la bo", "te"], ["one"] * 4]
)
def test_a_few_annotations_at_round_times_are_accepted(judge, name, step, texts):
    rows = [(step * n, step * n + 2000, text) for n, text in enumerate(texts)]
    assert kept(judge(EafTier(name, rows))) == {name: "accept"}


@pytest.mark.parametrize(("name", "decision"), [("tx", "accept"), ("default", "review")])
def test_numbered_captions_are_speech_only_under_a_name_that_says_so(judge, name, decision):
    assert kept(judge(EafTier(name, timed(["line 1", "line 2", "line 3"])))) == {name: decision}


def test_analyses_under_english_speech_do_not_make_it_a_translation(judge):
    verdicts = judge(
        EafTier("CHI", timed(["we did .", "it is the one ."])),
        EafTier("CHI-a", ["1|2|SUBJ 2|0|ROOT", "1|2|SUBJ 2|0|ROOT 3|4|DET 4|2|PRED"], "CHI"),
        EafTier("CHI-b", ["wi dɪt", "ɪ ɪs də"], "CHI"),
        EafTier("CHI-pho", ["wi dɪd", "ɪt ɪz ðə wʌn"], "CHI"),
    )
    assert kept(verdicts) == {"CHI": "accept"}


def test_an_orthography_beats_the_phonetic_transcription_under_it(judge):
    respelt = [text.replace("a", "aa") for text in SPOKEN]
    verdicts = judge(
        EafTier("Ana", ROWS),
        EafTier("phonetic transcription", respelt, "Ana"),
        EafTier("ft", ENGLISH, "Ana"),
    )
    assert kept(verdicts) == {"Ana": "accept"}


def test_a_short_word_in_a_name_is_no_language_code_where_the_text_denies_it(judge):
    assert kept(judge(EafTier("frase en mixteco", ROWS))) == {"frase en mixteco": "accept"}


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_content_tells_a_translation_where_names_do_not(judge, language):
    verdicts = judge(beside("Tier 1", TRANSLATIONS[language]), beside("Tier 2", SPOKEN))
    assert kept(verdicts) == {"Tier 2": "accept"}
    assert verdicts["Tier 2"].translation == "Tier 1"


@pytest.mark.parametrize(
    "name",
    [
        "Übersetzung",
        "tradução",
        "Перевод",
        "terjemahan",
        "翻译",
        "A_phrase-gls-en",
        "Notas",
        "gesture",
    ],
)
def test_a_lone_tier_named_as_something_else_is_not_accepted(judge, name):
    assert judge(beside(name, ENGLISH))[name].decision != "accept"


@pytest.mark.parametrize("name", ["transcripción literal", "A_Transcription-txt-en", "Ana@orth"])
def test_a_named_transcription_in_a_contact_language_is_accepted(judge, name):
    tiers = beside(name, TRANSLATIONS["Spanish"]), beside("other", ENGLISH)
    assert kept(judge(*tiers)) == {name: "accept"}


def test_of_two_contact_languages_with_nothing_between_them_one_is_queued(judge):
    tiers = beside("one", TRANSLATIONS["Spanish"]), beside("two", ENGLISH)
    assert kept(judge(*tiers)) == {"one": "review"}


def test_a_translation_whose_transcription_is_still_empty_is_not_accepted(judge):
    verdicts = judge(beside("transcription", [""] * 8), beside("second", ENGLISH))
    assert kept(verdicts) == {"second": "review"}


def test_the_collection_shows_that_a_lone_english_tier_is_doubtful(profiles):
    files = {"a": profiles(beside("default", SPOKEN)), "b": profiles(beside("default", ENGLISH))}
    verdicts = judge_collection(files, DEFAULTS)
    assert [verdicts[path][0].decision for path in "ab"] == ["accept", "review"]


def test_a_word_list_on_a_transcription_tier_is_accepted(judge):
    thrice = [word for word in WORDS[3] for _ in range(3)]
    assert kept(judge(EafTier("transcription", timed(thrice)))) == {"transcription": "accept"}


def test_text_that_exists_only_word_by_word_is_queued(judge):
    morphemes = [[word[:2], f"-{word[2:]}"] for words in WORDS for word in words]
    tiers = EafTier("one", WORDS, parent="ref"), EafTier("orth", morphemes, parent="one")
    assert kept(judge(REFERENCES, *tiers)) == {"one": "review"}


def test_aligned_words_lose_to_their_sentences_whatever_their_name(judge):
    words = [
        (start + 300 * n, start + 300 * n + 230 + n, word)
        for start, _, text in ROWS
        for n, word in enumerate(text.split())
    ]
    assert kept(judge(EafTier("Ana", ROWS), EafTier("tx", words))) == {"Ana": "accept"}


def test_evenly_spaced_times_go_to_review(judge):
    rows = [(3000 * n, 3000 * n + 3000, text) for n, text in enumerate(SPOKEN)]
    verdict = judge(EafTier("tx", rows))["tx"]
    assert verdict.decision == "review"
    assert "evenly spaced" in verdict.reasons[-1].text


def test_evenly_spaced_times_show_though_speakers_take_turns_or_the_opening_is_aligned(judge):
    grid = [(1000 * n, 1000 * n + 1000, text[:12]) for n, text in enumerate(SPOKEN * 2)]
    turns = judge(EafTier("tx@A", grid[::2]), EafTier("tx@B", grid[1::2]))
    assert kept(turns) == {"tx@A": "review", "tx@B": "review"}

    later = [(start + 60_000, end + 60_000, text) for start, end, text in grid]
    assert kept(judge(EafTier("tx", ROWS + later))) == {"tx": "review"}


def test_one_length_with_pauses_between_is_an_alignment(judge):
    rows = [(4000 * n, 4000 * n + 3000, text) for n, text in enumerate(SPOKEN)]
    assert kept(judge(EafTier("tx", rows))) == {"tx": "accept"}


def test_labels_and_placeholders_are_rejected(judge):
    verdicts = judge(
        EafTier("a", ROWS),
        EafTier("b", timed(["stroke", "hold"] * 6, start=60_000)),
        EafTier("c", timed(ENGLISH, start=90_000), controlled=True),
        EafTier("tx", timed(["xxx", "***"], start=200_000)),
    )
    assert kept(verdicts) == {"a": "accept"}


def test_a_sparse_sibling_is_a_note_even_without_a_name(judge):
    notes = EafTier("two", ["kuru: tanu pela?", *[None] * 7], parent="ref")
    assert kept(judge(REFERENCES, EafTier("one", WORDS, parent="ref"), notes)) == {"one": "review"}


def test_descriptions_under_a_gesture_tier_are_not_accepted(judge):
    phases = beside("one", ["stroke", "hold"] * 4, controlled=True)
    assert judge(phases, EafTier("two", ENGLISH, parent="one"))["two"].decision != "accept"


def test_one_tier_is_kept_however_many_share_the_speech(judge):
    glosses = [beside(f"gloss {n}", GLOSSES) for n in range(150)]
    assert kept(judge(*glosses, beside("tx", SPOKEN), beside("orth", SPOKEN))) == {"tx": "accept"}


def test_a_listener_inside_anothers_turns_is_kept(judge):
    murmurs = [
        (start + 100, start + 400 + n * 9, "mhm" * (1 + n % 2))
        for n, (start, *_) in enumerate(ROWS)
    ]
    verdicts = judge(EafTier("tx@A", ROWS), EafTier("tx@B", murmurs))
    assert kept(verdicts) == {"tx@A": "accept", "tx@B": "accept"}


@pytest.mark.parametrize(
    ("name", "participant", "speaker"),
    [
        ("tx@Ana", "", "Ana"),
        ("tx@Ana", "Ana Díaz", "Ana Díaz"),
        ("A_phrase-txt-xyz", "", "A"),
        ("K-Spch", "", "K"),
        ("Kata", "Kata", "Kata"),
        ("Speaker 2", "", "Speaker 2"),
        ("tx@unknown", "NOBODY", ""),
        ("Tier 1", "", ""),
        ("Transcription", "unknown", ""),
    ],
)
def test_the_speaker_is_the_participant_or_what_the_name_shows(judge, name, participant, speaker):
    assert judge(EafTier(name, ROWS, participant=participant))[name].speaker == speaker


@pytest.mark.parametrize(
    ("names", "participant", "speakers"),
    [(["Tier 1", "Tier 2"], "", ["Tier 1", "Tier 2"]), (["tx@A", "tx@B"], "Ana", ["A", "B"])],
)
def test_two_people_never_share_a_label(judge, names, participant, speakers):
    tiers = [
        EafTier(name, rows, participant=participant)
        for name, rows in zip(names, [ROWS, LATER], strict=True)
    ]
    assert [each.speaker for each in judge(*tiers).values()] == speakers


def accepted_systems(files, settings):
    verdicts = judge_collection(files, settings).values()
    return [
        [each.writing_system for each in file if each.decision == "accept"] for file in verdicts
    ]


def test_one_writing_system_is_chosen_for_the_whole_collection(profiles):
    files = {
        "a": profiles(beside("tx", SPOKEN), beside("cyr", CYRILLIC)),
        "b": profiles(beside("cyr", CYRILLIC)),
    }
    assert accepted_systems(files, DEFAULTS) == [["Cyrl"], ["Cyrl"]]
    assert accepted_systems(files, TierSettings(writing_system="Latn")) == [["Latn"], []]


def test_an_orthography_is_preferred_to_the_ipa_unless_the_user_says_otherwise(profiles):
    files = {"a": profiles(beside("IPA", PHONETIC), beside("text", SPOKEN))}
    assert accepted_systems(files, DEFAULTS) == [["Latn"]]
    assert accepted_systems(files, TierSettings(writing_system="Latn (IPA)")) == [["Latn (IPA)"]]


TIED = beside("one", TRANSLATIONS["Spanish"]), beside("two", ENGLISH)


def test_a_persons_accept_displaces_the_queued_rival_and_keeps_the_score(judge):
    verdicts = judge(*TIED, decided={"two": True})
    assert kept(verdicts) == {"two": "accept"}
    assert verdicts["two"].score == judge(*TIED)["two"].score == 49


def test_a_persons_reject_brings_up_the_next_best(judge):
    assert kept(judge(*TIED, decided={"one": False})) == {"two": "review"}


def test_a_collections_own_rule_settles_a_tie_and_explains_itself(judge):
    settings = TierSettings(rules=(NameRule(30, "Our text tier", name="^TWO$"),))
    verdicts = judge(*TIED, settings=settings)
    assert kept(verdicts) == {"two": "accept"}
    assert "Our text tier" in [reason.text for reason in verdicts["two"].reasons]


@pytest.mark.parametrize(
    "settings", [TierSettings(ignored_words=("Nota",)), TierSettings(points={"named_note": 0})]
)
def test_a_built_in_word_or_rule_can_be_turned_off(judge, settings):
    assert kept(judge(EafTier("Nota", ROWS), settings=settings)) == {"Nota": "accept"}


@pytest.mark.parametrize(
    ("given_", "cause"),
    [
        ({"rules": [{"points": 5, "reason": "r", "name": "("}]}, "not a regular expression"),
        ({"rules": [{"points": 5, "reason": "r"}]}, "needs a pattern"),
        ({"points": {"nmaed_note": 0}}, "no built-in tier rule"),
        ({"review_from": 80}, "cannot be above"),
    ],
)
def test_mistaken_settings_name_the_cause(given_, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        msgspec.convert(given_, TierSettings)


def test_a_profile_is_small_holds_no_text_and_survives_json(profiles):
    [profile] = profiles(EafTier("tx", timed(SPOKEN * 50)))
    stored = msgspec.json.encode(profile)

    assert len(stored) < 1000
    assert not any(word in stored.decode() for words in WORDS for word in words)
    assert msgspec.convert(msgspec.json.decode(stored), TierProfile) == profile


def test_the_digest_follows_times_and_text_alone(profiles):
    variants = [
        [(0, 900, "wa")],
        [(0, 901, "wa")],
        [(0, 900, "wá")],
        [(0, 900, "wa"), (900, 999, "")],
    ]
    first, *others = profiles(*(EafTier(f"t{n}", rows) for n, rows in enumerate(variants)))
    assert [each.digest == first.digest for each in others] == [False, False, True]


@given(
    st.dictionaries(
        st.sampled_from(["tx", "ft", "Tier 1", "Ana", "orth", "notes", "IPA", "words", "trans"]),
        st.sampled_from([SPOKEN, CYRILLIC, PHONETIC, GLOSSES, ENGLISH, [""] * 8]),
    )
)
def test_scores_add_up_agree_with_the_bands_and_leave_one_tier_for_the_speech(judge, texts):
    verdicts = judge(*(beside(name, each) for name, each in texts.items()))

    assert len(kept(verdicts)) <= 1
    for each in verdicts.values():
        assert each.score == max(0, min(100, sum(reason.points for reason in each.reasons)))
        assert (
            each.decision == ["reject", "review", "accept"][(each.score >= 50) + (each.score >= 70)]
        )
