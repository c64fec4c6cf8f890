import pytest

from corpus.pipeline.errors import BadFile
from corpus.pipeline.languages import LanguageClaim
from corpus.pipeline.metadata.statement import Participant
from tests.builders.metadata import (
    access_levels,
    cmdi,
    describe,
    describer,
    imdi,
    imdi_corpus,
    opex,
    read,
)

CONTENT = """<Genre>Discourse</Genre><SubGenre>Narrative</SubGenre><Languages>
  <Language><Id>ISO639-3:abz</Id><Name>Abui</Name></Language>
  <Language><Id>ISO639-3:ind</Id><Name>Indonesian</Name>
    <Description>Working Language</Description></Language></Languages>"""
ACTORS = """
  <Actor><Role>Speaker</Role><Name>Ana</Name><FullName>Ana Ruiz</FullName><Code>AR</Code>
    <BirthDate>1950-01-02</BirthDate><Contact><Email>ana@example.org</Email></Contact>
    <Languages><Language><Id>ISO639-3:spa</Id></Language></Languages></Actor>
  <Actor><Role>Recorder</Role><Name>Ben Oko</Name><Code>Unspecified</Code></Actor>"""
PROJECT = {
    "p/p.sprj": """<Project><Title>Edolo texts</Title>
        <VernacularISO3CodeAndName>etr: Edolo</VernacularISO3CodeAndName>
        <AnalysisISO3CodeAndName>eng: English</AnalysisISO3CodeAndName></Project>""",
    "p/Sessions/s1/s1.session": """<Session><genre>narrative</genre><access>Open</access>
        <languages>etr</languages><workingLanguages>tpi</workingLanguages>
        <participants>AR; Ben Oko</participants><contributions>
        <contributor><name>Ben Oko</name><role>recorder</role></contributor>
        </contributions></Session>""",
    "p/People/Ana Ruiz/Ana Ruiz.person": """<Person><code>AR</code><nickName>Anita</nickName>
        <birthYear>1950</birthYear></Person>""",
}


@pytest.mark.parametrize(
    ("path", "wrap"), [("s1.imdi", str), ("s1.opex", opex), ("export.xml", opex)]
)
def test_imdi_gives_the_session_and_its_subject_language(path, wrap):
    record = wrap(imdi({"a.wav": "U"}, content=CONTENT, actors=ACTORS))
    found = describe({path: record})

    assert (found.collection, found.session, found.permanent_id) == (
        "River texts",
        "s1",
        "hdl:1/s1",
    )
    assert found.languages == (LanguageClaim("Abui", "abz"),)
    assert (found.domain, found.access, found.origins) == ("Narrative", "user", (path,))
    assert found.participants == (
        Participant("Ana Ruiz", "AR", ("Ana",)),
        Participant("Ben Oko", is_speaker=False),
    )


def test_no_personal_detail_is_kept_but_names_and_codes():
    kept = repr(read("s1.imdi", imdi({}, actors=ACTORS)))

    assert "Ana Ruiz" in kept
    assert "1950" not in kept
    assert "example.org" not in kept


def test_access_is_per_file_and_an_unlisted_file_is_never_opened():
    paths = ["s1/a.wav", "s1/b.wav", "s1/unlisted.wav"]
    mixed = {"s1/s1.opex": opex(imdi({"s1/a.wav": "O", "s1/b.wav": "S"}))}
    all_open = {"s1.imdi": imdi({"s1/a.wav": "O", "s1/b.wav": "O"})}

    assert access_levels(mixed, paths, access="open") == ["open", "closed", "closed"]
    assert access_levels(all_open, paths) == ["open", "open", "unknown"]


def test_a_closed_photograph_leaves_the_recording_open():
    assert describe({"a.imdi": imdi({"a.wav": "O", "a.jpg": "S"})}).access == "open"


@pytest.mark.parametrize(
    "link", ["file:///C:/Users/x/Media/my%20story.wav", "..\\Media\\My_Story.WAV", "my story.mp4"]
)
def test_a_stale_link_finds_its_file(link):
    found = describe({"c/Metadata/s1.imdi": imdi({link: "O"})}, "c/Media/my story.wav")

    assert (found.session, found.access) == ("s1", "open")


def test_a_record_without_its_recordings_leaves_other_sessions_alone():
    records = {
        "c/s1/s1.imdi": imdi({"audio.wav": "O"}, "s1"),
        "c/s2/s2.imdi": imdi({"audio.wav": "S"}, "s2"),
    }
    found = describe(records, "c/s1/audio.wav")

    assert (found.session, found.access) == ("s1", "open")


def test_a_record_that_knows_its_files_by_handle_describes_its_folder():
    found = describe({"x/metadata.imdi": imdi({"hdl:1/77": "S"})}, "x/a.wav", access="open")

    assert (found.session, found.access) == ("s1", "closed")


def test_a_corpus_names_the_collection_of_the_sessions_that_it_links_to():
    records = {
        "top.imdi": imdi_corpus("River deposit", ["meta/s1.imdi"]),
        "meta/s1.imdi": imdi({"../media/a.wav": "O"}),
    }
    described = describer(records, ["media/a.wav", "other/b.wav"])
    found = described.describe(["media/a.wav"], {})

    assert (found.collection, found.permanent_id, found.steward) == (
        "River deposit",
        "hdl:1/corpus",
        "Test Steward",
    )
    assert described.describe(["other/b.wav"], {}).collection == ""


@pytest.mark.parametrize(
    ("terms", "access", "licence"),
    [
        ("https://creativecommons.org/licenses/by-nc/4.0/", "open", "CC BY-NC 4.0"),
        ("Ask the elders first", "unmapped", "CC0"),
        ("CC BY 4.0, but not for training", "unmapped", "CC0"),
    ],
)
def test_an_archives_licence_counts_only_if_it_is_standard(terms, access, licence):
    record = imdi({"a.wav": "O"}, keys=f'<Key Name="License">{terms}</Key>')
    found = describe({"s1.imdi": record}, access="open", licence="CC0")

    assert (found.access, found.licence) == (access, licence)


def test_a_signed_session_is_set_aside():
    signed = imdi({"a.wav": ""}, content="<Modalities>signs</Modalities>")
    spoken = imdi({"a.wav": ""}, content="<Modalities>speech, signs</Modalities>")

    assert describe({"s1.imdi": signed}).is_sign
    assert not describe({"s1.imdi": spoken}).is_sign


@pytest.mark.parametrize(("tag", "expected"), [("closed", "closed"), ("open", "unknown")])
def test_an_opex_security_tag_can_close_but_not_open(tag, expected):
    assert describe({"a.wav.opex": opex(security=tag)}).access == expected


def test_cmdi_of_the_language_archive_gives_access_by_reference():
    profile = """<lat-session><Name>s9</Name><Content><Genre>Singing</Genre><Content_Languages>
        <Content_Language><Id>ISO639-3:abz</Id><Name>Abui</Name></Content_Language>
        </Content_Languages></Content><Resources>
        <MediaFile ref="r0"><Access><Availability>Open</Availability></Access></MediaFile>
        <MediaFile ref="r1"><Access><Availability>Restricted</Availability></Access></MediaFile>
        </Resources></lat-session>"""
    records = {"s9.cmdi": cmdi(profile, ["a.wav", "b.wav"])}
    found = describe(records)

    assert access_levels(records, ["a.wav", "b.wav"]) == ["open", "closed"]
    assert (found.collection, found.session, found.domain) == ("Hill texts", "s9", "Song/Chant")
    assert (found.permanent_id, found.languages) == (
        "hdl:1/record",
        (LanguageClaim("Abui", "abz"),),
    )


def test_another_cmdi_profile_is_read_by_its_usual_tags():
    profile = """<Bundle><Info><BundleDisplayTitle>Fishing</BundleDisplayTitle>
        <BundleObjectLanguage><ObjectLanguageName>Abui</ObjectLanguageName>
          <ObjectLanguageGlottologCode>abui1241</ObjectLanguageGlottologCode>
        </BundleObjectLanguage></Info>
        <Actor><FullName>Ana Ruiz</FullName><ActorLanguage><Name>Spanish</Name></ActorLanguage>
        </Actor><Who><GivenName>Ben</GivenName><FamilyName>Oko</FamilyName></Who>
        <Access>open</Access><LicenseName>CC BY 4.0</LicenseName></Bundle>"""
    found = describe({"bundle.xml": cmdi(profile, ["a.wav"])})

    assert (found.session, found.access, found.licence) == ("Fishing", "open", "CC BY 4.0")
    assert found.languages == (LanguageClaim("Abui", glottocode="abui1241"),)
    assert [person.name for person in found.participants] == ["Ana Ruiz", "Ben Oko"]


def test_a_lameta_project_describes_its_sessions():
    found = describe(PROJECT, "p/Sessions/s1/a.wav")

    assert (found.collection, found.session, found.access) == ("Edolo texts", "s1", "open")
    assert found.languages == (LanguageClaim("Edolo", "etr"),)
    assert found.participants == (
        Participant("Ana Ruiz", "AR", ("Anita",)),
        Participant("Ben Oko", is_speaker=False),
    )


def test_a_files_own_meta_says_who_speaks_in_it():
    meta = {"p/Sessions/s1/a.wav.meta": "<MetaData><Speaker>Cy Tan</Speaker></MetaData>"}
    found = describe(PROJECT | meta, "p/Sessions/s1/a.wav")

    assert [person.name for person in found.participants if person.is_speaker] == ["Cy Tan"]
    assert len(found.participants) == 3


def test_nobody_can_release_what_lies_under_a_projects_people():
    assert describe(PROJECT, "p/People/Ana Ruiz/a.wav", {"is_consent": "no"}).is_consent


@pytest.mark.parametrize("path", ["a.imdi", "a.cmdi", "a.opex", "a.session"])
def test_a_record_of_another_kind_is_refused(path):
    with pytest.raises(BadFile, match="The file is not"):
        read(path, "<html/>")


@pytest.mark.parametrize("path", ["c/catalogue.imdi", "c/Metadata/catalogue.imdi"])
def test_an_imdi_catalogue_restricts_its_folder_and_opens_nothing(path):
    def levels(availability, **defaults):
        record = f"""<METATRANSCRIPT Type="CATALOGUE"><Catalogue><Name>River texts</Name>
          <Access><Availability>{availability}</Availability></Access></Catalogue></METATRANSCRIPT>"""
        return access_levels({path: record}, ["c/s1/a.wav", "d/b.wav"], **defaults)

    assert levels("Restricted", access="open") == ["closed", "open"]
    assert levels("Ask the council", access="open") == ["unmapped", "open"]
    assert levels("CC BY 4.0", access="open") == ["open", "open"]
    assert levels("Open") == ["unknown", "unknown"]


def test_the_steward_is_found_by_any_of_their_roles_and_is_never_an_anonymized_actor():
    actors = """
      <Actor><Role>Depositor</Role><FullName>Ana</FullName><Anonymized>true</Anonymized></Actor>
      <Actor><Role>Depositante</Role><Role>Depositor</Role><FullName>Ben Oko</FullName></Actor>"""

    assert describe({"s1.imdi": imdi({"a.wav": "O"}, actors=actors)}).steward == "Ben Oko"
