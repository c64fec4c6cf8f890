from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.metadata.occasion import year_cell, years_in
from tests.builders.metadata import cmdi, describe, describer, imdi, read

SPELLINGS = """%Y|%Y-%m-%d|%d/%m/%Y|%m/%d/%Y|%d.%m.%Y|%d %B %Y|%b %d, %Y|%Y%m%d|%Y-%m
%d/%m/%y|%m/%d/%y|%d.%m.%y|%d-%b-%y|%Y-%m-%dT%H:%M:%S+0100|%m/%d/%y %I:%M %p
c. %Y|%Y?|%Y.0|%Y年%m月"""


def occasion(metadata, **options):
    fields = describe(metadata, **options).field_values()
    return fields["place"], fields["year"]


@given(
    st.datetimes(datetime(1940, 1, 1), datetime(2039, 12, 31)),
    st.sampled_from(SPELLINGS.replace("\n", "|").split("|")),
)
def test_a_date_gives_its_year_however_it_is_spelled(moment, spelling):
    assert year_cell(moment.strftime(spelling)) == str(moment.year)


@given(st.text("0123456789 -/.,'sT:²٣jun", max_size=14))
def test_a_cell_reads_back_as_itself(text):
    assert years_in(year_cell(text)) == years_in(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2009 – 2011", "2009-2011"),
        ("1998-99", "1998-1999"),
        ("2009-11", "2009"),
        ("the 1970's", "1970-1979"),
        ("2,010", "2010"),
        ("٢٠١٠", "2010"),
        ("07062010", "2010"),
        ("98-06-07", "1998"),
        ("07-06-98", "1998"),
        (str((date(2010, 6, 7) - date(1899, 12, 30)).days), "2010"),
        ("tape no 12", "tape no 12"),
        ("Jun-10", "Jun-10"),
    ],
)
def test_periods_and_rarer_spellings(text, expected):
    assert year_cell(text) == expected


def test_a_sheets_columns_make_one_place_and_a_correction_stands_over_them():
    sheet = {"sessions.csv": "File;Village;País;Location;Fecha\na.wav;Huya;Perú;D:\\tapes;7/6/2010"}

    assert occasion(sheet) == ("Huya, Perú", "2010")
    assert occasion(sheet, corrections={"year": "May 1999"}) == ("Huya, Perú", "1999")


def test_an_unclear_date_gets_one_warning_and_costs_nothing_else():
    sheet = "file,access,date\na.wav,Open,10-06-07\nb.wav,Open,10-06-08\n"
    described = describer({"sessions.csv": sheet}, ["a.wav", "b.wav"])

    assert described.describe(["a.wav"], {}).access == "open"
    assert described.warnings() == [
        ("sessions.csv", "Row 2: “10-06-07” shows no certain year. Give it four digits.")
    ]


def test_dates_do_not_make_a_sheet_of_a_list_of_sources():
    assert read("sources.csv", "file,licence,date\na.wav,CC0,2010\n") == ()


def test_imdi_gives_the_place_from_the_village_up():
    location = """<Date>1968-03</Date><MDGroup><Location><Continent>Oceania</Continent>
        <Country>Fiji</Country><Region>Ba</Region><Address>Navala</Address></Location>"""
    record = imdi({"a.wav": "Open"}).replace("<MDGroup>", location)

    assert occasion({"s1.imdi": record}) == ("Navala, Ba, Fiji", "1968")


def test_cmdi_gives_the_recordings_place_and_date_and_no_persons():
    profile = """<Bundle>
        <Actor><Date>1931</Date><Location><Address>Home</Address></Location></Actor>
        <BundleRecordingDate>2015-01-02</BundleRecordingDate>
        <BundleLocation><BundleGeoLocation>1.5,2.5</BundleGeoLocation>
          <BundleCountryName>Fiji</BundleCountryName><BundleLocationName>Navala</BundleLocationName>
        </BundleLocation></Bundle>"""

    assert occasion({"a.cmdi": cmdi(profile, ["a.wav"])}) == ("Navala, Fiji", "2015")


def test_a_saymore_session_gives_its_own_place_or_takes_its_projects():
    project = {"p.sprj": "<Project><Region>Ba</Region><Country>Fiji</Country></Project>"}
    placed = """<Session><date>6/7/2010 12:00:00 AM</date><location>Navala</location>
        <AdditionalFields><Location_Region>Ba</Location_Region></AdditionalFields></Session>"""

    def of(session):
        return occasion(project | {"Sessions/s/s.session": session}, path="Sessions/s/a.wav")

    assert of(placed) == ("Navala, Ba", "2010")
    assert of("<Session><date>0001-01-01</date></Session>")[0] == "Ba, Fiji"
