from corpus.models import Finding, Segment
from review.queues import SEGMENTS
from tests.builders.archive import LINES, column

PROMPTED = [*LINES[:2], (5000, 6700, "how do you say river")]


def test_a_prompt_waits_for_a_person_who_is_shown_its_words(archive, build, out, client, owner):
    archive.session("one", {"tx@S1": PROMPTED})
    build()

    prompt = Segment.objects.get(reason="doubtful")
    assert column(out, "text") == [text for *_, text in LINES[:2]]

    client.force_login(owner)
    page = client.get(f"/review/{SEGMENTS.item(prompt)}/").text
    assert "Words of English" in page
    assert "<mark>river</mark>" in page


def test_a_line_is_let_go_once_the_collection_shows_its_words_to_be_usual(archive, build):
    archive.session("one", {"tx@S1": [*LINES[:2], (5000, 6700, "pero entonces sωndω")]})
    build()
    assert Finding.objects.get().evidence["language"] == "Spanish"

    loans = ["pero ngá bána", "entonces wa áyéε ó mbóa pero bísí léwa", "entonces bísí léwa"]
    archive.session(
        "two", {"tx@S1": [(*one[:2], text) for one, text in zip(LINES, loans, strict=True)]}
    )
    build()

    assert not Finding.objects.exists()
    assert {one.reason for one in Segment.objects.all()} == {"ready"}


def test_a_recording_of_no_named_language_may_be_in_english(archive, build):
    for name in ("one", "two", "three"):
        archive.session(name)
    archive.session("interview", {"tx@S1": [(500, 2100, "she went there")]})

    build(language="")
    assert not Finding.objects.filter(name="contact_text").exists()

    build(language="mdw")
    assert Finding.objects.filter(name="contact_text").count() == 1


def test_nothing_is_foreign_to_a_recording_in_several_languages(archive, build):
    lines = [(*one[:2], f"{one[2]} {one[2]}") for one in LINES[:2]]
    archive.session("one", {"tx@S1": [*lines, (5000, 6700, "you say it")]})
    archive.sheet({"file": "one.wav", "language": "mdw; eng"})

    build()

    assert Segment.objects.first().recording.language_count == 2
    assert not Finding.objects.filter(name="contact_text").exists()


def test_a_line_is_let_go_once_its_recording_is_said_to_be_in_several_languages(archive, build):
    lines = [(*one[:2], f"{one[2]} {one[2]}") for one in LINES[:2]]
    archive.session("one", {"tx@S1": [*lines, (5000, 6700, "you say it")]})
    build(language="")
    assert Finding.objects.filter(name="contact_text").exists()

    archive.sheet({"file": "one.wav", "language": "mdw; eng"})
    build(language="")

    assert not Finding.objects.filter(name="contact_text").exists()


def test_a_recording_may_be_written_in_another_script_than_its_collection(archive, build):
    kana = ["イランカラプテ", "クアニ アナクネ", "タント シリピリカ"]
    archive.session("latin", {"tx@S1": [*LINES[:2], (5000, 6700, "これは何ですか")]})
    archive.session("other")
    lines = [(*one[:2], text) for one, text in zip(LINES, kana, strict=True)]
    archive.session("kana", {"tx@S1": lines})

    build(language="ain")

    assert Segment.objects.count() == 9
    flagged = Finding.objects.filter(name="contact_text")
    assert [one.segment.words.text for one in flagged] == ["これは何ですか"]
