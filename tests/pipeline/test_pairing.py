import unicodedata

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.annotations.model import MediaLink
from corpus.pipeline.pairing import evidence
from corpus.pipeline.pairing.model import Matching
from tests.builders.pairing import eaf, first_pairing, match, media, paired_with

UNPAIRED = ("tie", "no_audio")


@pytest.mark.parametrize(
    ("transcript", "recording"),
    [
        ("frog.eaf", "frog.wav"),
        ("frog.TextGrid", "frog.flac"),
        ("FROG.EAF", "frog.WAV"),
        ("frog-ELAN.eaf", "frog-Tr1.WAV"),
        ("frog.wav.annotations.eaf", "frog.wav"),
        ("frog.wav.eaf", "frog.mp3"),
        ("frog_StandardAudio.wav.annotations.eaf", "frog.mp4"),
        ("frog_20260101.eaf", "frog.wav"),
        ("frog 2026-01-01.eaf", "frog.wav"),
        ("frog_31.01.2026.eaf", "frog.wav"),
        ("frog_v2_final.eaf", "frog.wav"),
        ("frog - Copy (2).eaf", "frog.wav"),
        ("Copy of frog.eaf", "frog.wav"),
        ("frog (1).eaf", "frog.wav"),
        ("frog_transcription.eaf", "frog_mono_16k.wav"),
        ("frog 7.eaf", "Frog_007.wav"),
        ("20150301_frog_20260101.eaf", "20150301_frog.wav"),
        ("ngá.eaf", unicodedata.normalize("NFD", "ngá.wav")),
        ("Сказка.eaf", "сказка.wav"),
    ],
)
def test_a_name_finds_its_recording_among_others(transcript, recording):
    assert paired_with(f"c/{transcript}", f"c/{recording}", "c/dog.wav") == f"c/{recording}"


@pytest.mark.parametrize("company", [(), ("c/dog.wav", "c/dog.eaf")])
@pytest.mark.parametrize(
    ("transcript", "recording"),
    [
        ("rec1.eaf", "rec10.wav"),
        ("rec10.eaf", "rec1.wav"),
        ("rec1_2.eaf", "rec1.wav"),
        ("rec1.eaf", "rec1b.wav"),
        ("story.eaf", "story_two.wav"),
        ("story_frog.eaf", "story.wav"),
        ("story_20260101.eaf", "story_20260102.wav"),
        ("story (2).eaf", "story (1).wav"),
        ("story-Tr1.eaf", "story-Tr2.wav"),
        ("ZOOM0001.eaf", "ZOOM0002.WAV"),
        ("má.eaf", "mà.wav"),
        ("turn.eaf", "turn_left.wav"),
        ("frog.eaf", "fishing.wav"),
        ("frog.eaf", "frog_Careful.wav"),
        ("frog_Careful.eaf", "frog.wav"),
        ("frog.wav.annotations.eaf", "frog.wav.oralAnnotations.wav"),
    ],
)
def test_a_file_without_audio_takes_no_neighbour(transcript, recording, company):
    assert paired_with(f"c/{transcript}", f"c/{recording}", *company) in UNPAIRED


def test_the_closer_name_wins():
    assert paired_with("rec01.eaf", "rec1.wav", "rec01.wav") == "rec01.wav"
    assert paired_with("frog_v2.eaf", "frog.wav", "frog_v2.wav") == "frog_v2.wav"


@pytest.mark.parametrize(
    "url",
    [
        "file:///C:/Users/Ana/my%20t%C3%A1pe.wav",
        "file:///Users/ana/my ta\u0301pe.wav",
        "C:\\Field work\\My Tápe.WAV",
        "\\\\server\\share\\my tápe.wav",
        "file://server/share/my tápe.flac",
        "file:/./my tápe.wav",
        "https://example.org/audio/my%20tápe.wav",
    ],
)
def test_a_link_from_another_computer_finds_the_recording(url):
    assert paired_with(eaf("c/frog.eaf", url), "c/my tápe.wav", "c/dog.wav") == "c/my tápe.wav"


def test_a_percent_sign_in_a_name_is_not_decoded():
    assert paired_with(eaf("frog.eaf", "50%20.wav"), "50%20.wav", "dog.wav") == "50%20.wav"


def test_several_files_may_link_one_recording():
    files = [eaf(f"{name}.eaf", "./sample.wav") for name in ("sample3", "samplewp", "Ana")]
    assert {pairing.state for pairing in match(*files, "sample.wav").pairings.values()} == {
        "paired"
    }


@pytest.mark.parametrize("link", ["./dog.wav", "./ZOOM0002.WAV", "../other/dog.wav"])
def test_a_stale_link_loses_to_the_name(link):
    files = ["c/frog.wav", "c/dog.wav", "other/dog.wav"]
    assert paired_with(eaf("c/frog.eaf", link), *files) == "c/frog.wav"


def test_a_template_link_does_not_stand_in_for_missing_audio():
    assert paired_with(eaf("rec2.eaf", "rec1.wav"), "rec1.wav") in UNPAIRED
    assert paired_with(eaf("frog.eaf", "dog.wav"), "dog.wav", "dog.eaf") in UNPAIRED

    others = ["dog.wav", "cat.wav", eaf("cat.eaf", "dog.wav")]
    assert paired_with(eaf("frog.eaf", "dog.wav"), *others) in UNPAIRED


def test_a_dated_file_that_links_its_own_missing_audio_is_no_version():
    assert paired_with(eaf("frog_20260101.eaf", "frog_20260101.wav"), "frog.wav") in UNPAIRED


def test_a_link_copied_from_another_session_loses_to_the_file_beside():
    copied = eaf("c/s2/audio.eaf", "file:///D:/c/s1/audio.wav")
    assert paired_with(copied, "c/s1/audio.wav", "c/s2/audio.wav") == "c/s2/audio.wav"
    assert paired_with(copied, "c/s1/audio.wav") in UNPAIRED


@pytest.mark.parametrize(
    ("transcript", "recording", "decoy"),
    [
        ("a/frog.eaf", "a/frog.wav", "b/frog.wav"),
        ("a/frog.eaf", "a/frog.wav", "a/audio/frog.wav"),
        ("elan/s1/ZOOM0001.eaf", "audio/s1/ZOOM0001.WAV", "audio/s2/ZOOM0001.WAV"),
        ("a/Transcriptions/rec1.eaf", "a/WAV files/rec1.wav", "b/WAV files/rec1.wav"),
        ("Hill ELAN/rec1.eaf", "Hill audio/rec1.wav", "Coast audio/rec1.wav"),
        ("ELAN 2019/rec1.eaf", "Audio 2019/rec1.wav", "Audio 2020/rec1.wav"),
        ("elan/frog.eaf", "audio/2019/frog.wav", "audio/dog.wav"),
        ("elan/rec1.eaf", "audio/2019/rec1.wav", "audio/2019/rec10.wav"),
        ("elan/checked by Ana/rec1.eaf", "audio/rec1.wav", "audio/rec10.wav"),
        ("a/by Ana/frog.eaf", "a/tape 3/frog.wav", "b/tape 3/frog.wav"),
        ("annotations/frog.eaf", "media/2019/frog.wav", "media/2019/dog.wav"),
    ],
)
def test_folders_choose_between_equal_names(transcript, recording, decoy):
    assert paired_with(transcript, recording, decoy) == recording


@pytest.mark.parametrize(
    ("transcript", "recording"),
    [
        ("a/frog.eaf", "b/frog.wav"),
        ("a/elan/frog.eaf", "b/audio/frog.wav"),
        ("Hill old/frog.eaf", "Hill new/frog.wav"),
        ("Old Town/frog.eaf", "New Town/frog.wav"),
        ("a/day1/frog.eaf", "a/day2/frog.wav"),
        ("a/market/ZOOM0001.eaf", "a/river/ZOOM0001.WAV"),
        ("Sessions/market/frog.eaf", "Sessions/river/frog.wav"),
    ],
)
def test_a_namesake_of_another_collection_or_session_is_not_taken(transcript, recording):
    link = "./" + recording.rpartition("/")[2]
    assert paired_with(eaf(transcript, link), recording) in UNPAIRED


def test_two_top_folders_that_share_many_names_are_one_collection():
    names = ["frog", "dog", "fishing"]
    files = [f"Typed up/{name}.eaf" for name in names] + [f"Tapes/{name}.wav" for name in names]
    assert paired_with(*files) == "Tapes/frog.wav"


def test_a_links_folders_choose_between_equal_names():
    files = ["c/day1/ZOOM0001.WAV", "c/day2/ZOOM0001.WAV"]
    relative = MediaLink("file:///X/ZOOM0001.WAV", "../day2/ZOOM0001.WAV")
    assert paired_with(eaf("c/elan/frog.eaf", relative), *files) == files[1]
    assert paired_with(eaf("c/elan/frog.eaf", "file:///E:/day2/ZOOM0001.WAV"), *files) == files[1]


def test_equal_evidence_is_a_tie_that_names_both():
    pairing = first_pairing("c/elan/frog.eaf", "c/day1/frog.wav", "c/day2/frog.wav")
    assert pairing.state == "tie"
    assert [option.path for option in pairing.candidates] == ["c/day1/frog.wav", "c/day2/frog.wav"]


def test_length_or_session_breaks_a_tie():
    assert paired_with("c/frog.eaf", media("c/x/frog.wav", 9000), "c/y/frog.wav") == "c/y/frog.wav"

    files = [media("c/x/frog.wav", session="one"), media("c/y/frog.wav", session="two")]
    assert paired_with(eaf("c/frog.eaf", session="two"), *files) == "c/y/frog.wav"


def test_a_session_alone_does_not_choose_among_its_recordings():
    files = [media("c/frog.wav", session="s"), media("c/dog.wav", session="s")]
    assert paired_with(eaf("c/notes.eaf", session="s"), *files) == "tie"


def test_a_sessions_only_two_files_pair_unless_a_name_says_otherwise():
    recording = media("river.wav", session="s")
    assert paired_with(eaf("frog.eaf", session="s"), recording) == "river.wav"
    assert paired_with(eaf("frog.eaf", "frog.wav", session="s"), recording) in UNPAIRED
    assert paired_with(eaf("river_2.eaf", session="s"), recording) in UNPAIRED


def test_a_stock_name_in_a_subfolder_needs_lengths_that_agree():
    assert paired_with("elan/ZOOM0001.eaf", media("audio/day2/ZOOM0001.WAV", 600_000)) == "tie"


def test_files_alone_together_pair_if_a_name_is_stock_and_the_lengths_agree():
    assert paired_with("c/s/frog.eaf", "c/s/ZOOM0001.WAV") == "c/s/ZOOM0001.WAV"
    assert paired_with("c/s/frog.eaf", media("c/s/ZOOM0001.WAV", 600_000)) == "tie"
    assert paired_with(eaf("c/s/frog.eaf", "ZOOM0002.WAV"), "c/s/ZOOM0001.WAV") == "tie"


@pytest.mark.parametrize(("end", "state"), [(60_050, "paired"), (60_051, "overrun")])
def test_annotations_may_overrun_by_50_ms(end, state):
    assert first_pairing(eaf("frog.eaf", end=end), "frog.wav").state == state


def test_the_origin_counts_toward_an_overrun():
    link = MediaLink("frog.wav", origin_ms=10_100)
    assert paired_with(eaf("frog.eaf", link), "frog.wav") == "overrun"


def test_an_overrun_offers_unannotated_recordings_that_are_long_enough():
    others = [media("long.wav", 95_000), media("owned.wav", 95_000), "owned.eaf", "short.wav"]
    pairing = first_pairing(eaf("frog.eaf", end=90_000), "frog.wav", *others)
    assert pairing.state == "overrun"
    assert [option.path for option in pairing.candidates] == ["frog.wav", "long.wav"]


def test_an_origin_follows_a_renamed_recording_but_not_a_template_link():
    renamed = eaf("frog.eaf", MediaLink("ZOOM0002.WAV", origin_ms=2500))
    assert first_pairing(renamed, "frog.wav").candidates[0].origin_ms == 2500
    assert first_pairing(renamed, "frog.wav", "far/ZOOM0002.WAV").candidates[0].origin_ms == 2500
    assert first_pairing(renamed, "frog.wav", "ZOOM0002.WAV").candidates[0].origin_ms == 0


def test_a_missing_videos_origin_is_not_applied_to_the_audio():
    assert paired_with(eaf("frog.eaf", MediaLink("frog.mp4", origin_ms=2500)), "frog.wav") == "tie"


def test_a_persons_choice_stands_even_if_times_overrun():
    files = [eaf("frog.eaf", end=90_000), "frog.wav", "dog.wav", "dog.mp3"]
    pairing = first_pairing(*files, chosen={"frog.eaf": "dog.mp3"})
    assert (pairing.state, pairing.candidates[0].path) == ("paired", "dog.wav")

    assert first_pairing(*files, chosen={"frog.eaf": ""}).state == "no_audio"
    assert first_pairing(*files, chosen={"frog.eaf": "gone.wav"}).state == "overrun"


def test_a_match_gives_its_reasons():
    assert first_pairing(eaf("frog.eaf", "frog.wav"), "frog.wav").candidates[0].reasons == (
        "It has the same name",
        "The annotation file links to it",
        "It is in the same folder",
    )


@pytest.mark.parametrize("stem", ["c/rec{}", "c/s{}/audio", "c/story_{}_of_the_frog"])
def test_each_file_is_compared_with_few_others(stem, monkeypatch):
    compared = []
    name_clue = evidence._name_clue
    monkeypatch.setattr(evidence, "_name_clue", lambda *two: compared.append(1) or name_clue(*two))

    stems = [stem.format(number) for number in range(500)]
    matching = match(*(f"{stem}.wav" for stem in stems), *(f"{stem}.eaf" for stem in stems))

    assert [matching.pairings[f"{s}.eaf"].candidates[0].path[:-4] for s in stems] == stems
    assert len(compared) == 500


FOLDERS = st.sampled_from(["", "a/", "a/audio/", "a/s1/", "a/s2/", "b/", "Sessions/x/"])
STEMS = st.sampled_from(["rec1", "rec10", "Rec01", "rec1-Tr1", "rec1_Careful", "frog", "_", "é"])
RECORDINGS = st.builds("{}{}{}".format, FOLDERS, STEMS, st.sampled_from([".wav", ".mp3", ".mp4"]))
LINKS = st.builds(MediaLink, RECORDINGS | st.text(max_size=6), origin_ms=st.sampled_from([0, 900]))
MEDIA = st.builds(
    media, RECORDINGS, st.sampled_from([0, 60_000, 61_000]), digest=st.sampled_from(["", "", "d"])
)
TRANSCRIPTS = st.builds(
    lambda folder, stem, links: eaf(f"{folder}{stem}.eaf", *links),
    FOLDERS,
    STEMS,
    st.lists(LINKS, max_size=3),
)


@given(st.lists(MEDIA | TRANSCRIPTS, max_size=25, unique_by=lambda file: file.path))
def test_any_archive_gives_one_consistent_answer_in_any_order(files):
    matching = match(*files)

    assert matching == match(*reversed(files))
    assert matching == msgspec.convert(msgspec.to_builtins(matching), Matching)

    held = sorted(path for take in matching.takes for path in take.renditions)
    assert held == sorted(file.path for file in files if not file.path.endswith(".eaf"))

    firsts = {take.renditions[0] for take in matching.takes}
    for pairing in matching.pairings.values():
        assert {option.path for option in pairing.candidates} <= firsts
        assert bool(pairing.candidates) == (pairing.state != "no_audio")
