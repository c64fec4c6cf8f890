import pytest

from corpus.pipeline.annotations.model import MediaLink
from corpus.pipeline.audio.formats import SUFFIXES
from tests.builders.pairing import eaf, first_pairing, match, media, paired_with


def renditions(*files):
    return [take.renditions for take in match(*files).takes]


def sessions(*files):
    takes = match(*files).takes
    return {take.renditions[0]: (take.folder_collection, take.folder_session) for take in takes}


def cut_from(*files):
    pairing = first_pairing(*files)
    assert pairing.state == "paired"
    return pairing.candidates[0].path, pairing.candidates[0].origin_ms


def test_identical_copies_are_one_take_led_by_the_annotated_one():
    copies = [media("a/dog.wav", digest="d"), media("b/frog.wav", digest="d")]
    assert renditions(*copies, "b/frog.eaf") == [("b/frog.wav", "a/dog.wav")]


def test_renditions_rank_lossless_then_audio_then_rate():
    files = ["x.mp4", media("x.mp3", 60_050), media("x_16k.wav", rate=16_000), "audio/x.wav"]
    assert renditions(*files) == [("audio/x.wav", "x_16k.wav", "x.mp3", "x.mp4")]


def test_a_distinctive_name_joins_formats_kept_in_different_folders():
    assert len(renditions("c/tapes/frog.wav", "c/web/frog.mp3")) == 1


@pytest.mark.parametrize(
    "files",
    [
        ["c/s1/ZOOM0001.WAV", "c/s2/ZOOM0001.WAV"],
        ["c/river/ZOOM0001.WAV", "c/market/ZOOM0001.MP3"],
        ["c/s1/frog.wav", "c/s2/frog.mp3"],
        ["a/frog.wav", "b/frog.mp3"],
        ["frog.wav", media("frog.mp3", 20_000)],
        ["frog-Tr1.wav", "frog-Tr2.wav"],
        ["frog.wav", "frog_Careful.mp3", eaf("frog.eaf", "frog.wav", "frog_Careful.mp3")],
        ["rec2.wav", "rec1.mp4", eaf("rec2.eaf", "rec1.mp4", "rec2.wav")],
    ],
)
def test_different_recordings_stay_apart(files):
    assert len(renditions(*files)) == 2


def test_a_link_to_the_mp3_cuts_from_the_wav():
    linked = eaf("x.eaf", MediaLink("x.mp3", origin_ms=700))
    assert cut_from(linked, "x.wav", media("x.mp3", 60_050)) == ("x.wav", 700)


def test_each_linked_medium_has_its_own_origin():
    links = [MediaLink("camera.mp4", origin_ms=2243), MediaLink("x.wav", origin_ms=4613)]
    files = [eaf("x.eaf", *links), "x.wav", media("camera.mp4", 90_000)]
    assert renditions(*files) == [("x.wav", "camera.mp4")]
    assert cut_from(*files) == ("x.wav", 4613)

    video_only = eaf("x_v2.eaf", MediaLink("camera.mp4", origin_ms=1000))
    assert cut_from(video_only, *files) == ("x.wav", 1000 + 4613 - 2243)


def test_a_better_file_at_an_unknown_offset_is_not_cut_from():
    files = [eaf("x.eaf", "x.mp4"), "x.mp4", media("x.wav", 61_500)]
    assert renditions(*files) == [("x.mp4", "x.wav")]
    assert cut_from(*files) == ("x.mp4", 0)


def test_a_better_file_that_stops_early_is_not_cut_from():
    assert cut_from(eaf("x.eaf", "x.wav", "x.mp4"), "x.mp4", media("x.wav", 9000)) == ("x.mp4", 0)


def test_extracted_audio_is_a_rendition_of_its_video():
    extracted = eaf("x.eaf", MediaLink("x.wav", extracted_from="file:///D:/MVI_0042.mp4"))
    assert renditions(extracted, "x.wav", "MVI_0042.mp4") == [("x.wav", "MVI_0042.mp4")]


def test_one_video_does_not_join_the_recordings_that_it_spans():
    files = [eaf(f"{name}.eaf", "day.mp4", f"{name}.wav") for name in ("frog", "dog")]
    files += ["frog.wav", "dog.wav", "day.mp4"]
    assert len(renditions(*files)) == 3
    assert paired_with(*files) == "frog.wav"


def test_saymore_files_share_a_session_and_keep_their_roles():
    folder = "Edolo/Sessions/E9/"
    roles = {
        "E9_Source_StandardAudio.wav": "source",
        "E9_Careful.wav": "respeaking",
        "E9_OralTranslation.wav": "translation",
        "E9_Source_StandardAudio.wav.oralAnnotations.wav": "respeaking",
        "E9_Source_StandardAudio.wav_Annotations/0_to_2.5_Careful.wav": "respeaking",
        "E9_Source_StandardAudio.wav_Annotations/0_to_2.5_Translation.wav": "translation",
    }
    transcript = eaf(f"{folder}E9_Source_StandardAudio.wav.annotations.eaf", "E9_Source.mp4")
    files = [transcript, f"{folder}E9_Source.mp4", *(folder + name for name in roles)]

    assert {t.renditions[0].removeprefix(folder): t.role for t in match(*files).takes} == roles
    assert set(sessions(*files).values()) == {("Edolo", "E9")}
    assert paired_with(*files) == f"{folder}E9_Source_StandardAudio.wav"


def test_a_respeaking_takes_its_own_annotations_only():
    files = ["x.wav", "x_Careful.wav"]
    assert paired_with(eaf("x.eaf", "x_Careful.wav"), *files) == "x.wav"
    assert paired_with("x_Careful.eaf", *files) == "x_Careful.wav"


def test_linked_tracks_share_a_session_and_are_cut_once():
    tracks = ["x-Tr1.WAV", "x-Tr2.WAV", "x_LR.WAV"]
    linked = eaf("x-ELAN.eaf", MediaLink("x-Tr2.WAV", origin_ms=40), "x-Tr1.WAV")
    assert cut_from(linked, *tracks) == ("x-Tr2.WAV", 40)
    assert set(sessions(*tracks).values()) == {("archive", "x")}
    assert paired_with("x-ELAN.eaf", *tracks) == "tie"


def test_a_linked_second_recorder_shares_the_session():
    files = [eaf("frog.eaf", "ZOOM0007.WAV", "frog.wav"), "frog.wav", "ZOOM0007.WAV"]
    assert len(set(sessions(*files).values())) == 1
    assert paired_with(*files) == "frog.wav"


@pytest.mark.parametrize(
    ("path", "collection", "session"),
    [
        ("frog.wav", "archive", "frog"),
        ("data/Audio files/Frog_Tr1.wav", "archive", "Frog"),
        ("audio/Hill/wav/frog_respeaking.wav", "Hill", "frog"),
        ("Hill/2019/2019-05-01.wav", "Hill", "2019/2019-05-01"),
        ("Hill/Ana/Ana_frog.wav", "Hill", "Ana/Ana_frog"),
        ("Hill/day1/ZOOM0001.WAV", "Hill", "day1/ZOOM0001"),
        ("Hill/frog/audio.wav", "Hill", "frog"),
        ("Hill/H042/H042_part2.wav", "Hill", "H042"),
        ("Hill/Sessions/market/frog.wav", "Hill", "market"),
        ("Sessions/market/frog.wav", "archive", "market"),
        ("Hill/frog.wav_Annotations/0_to_1_Careful.wav", "Hill", "frog"),
    ],
)
def test_collection_and_session_come_from_the_path_alone(path, collection, session):
    assert sessions(path)[path] == (collection, session)
    assert sessions(path, "Hill/day2/ZOOM0001.WAV", "Hill/a/frog.wav")[path] == (
        collection,
        session,
    )


def test_namesakes_in_two_containers_are_two_sessions():
    assert len(set(sessions("c/raw/ZOOM0001.WAV", "c/new/ZOOM0001.WAV").values())) == 2


def test_a_recording_of_any_format_is_known_in_another_files_name():
    for suffix in sorted(SUFFIXES):
        source, retold = f"Hill/frog{suffix}", f"Hill/frog{suffix}_Annotations/0_to_1.wav"
        files = (f"{source}.annotations.eaf", source, retold)

        assert {take.renditions[0]: take.role for take in match(*files).takes}[retold] != "source"
        assert set(sessions(*files).values()) == {("Hill", "frog")}
        assert paired_with(*files) == source
