import pytest

from corpus.pipeline.errors import BadFile
from corpus.pipeline.write_back.eaf import corrected_eaf
from tests.builders.corrections import change

SOURCE = """\
<?xml version="1.0" encoding="UTF-8"?>
<!-- <TIER> in a comment -->
<ANNOTATION_DOCUMENT AUTHOR='a > b' DATE="2020-01-01T00:00:00Z"
  FORMAT="3.0" VERSION="3.0">
  <HEADER>
    <PROPERTY NAME="lastUsedAnnotationId">7</PROPERTY>
  </HEADER>
  <TIME_ORDER>
    <TIME_SLOT TIME_SLOT_ID="ts1" TIME_VALUE="0" />
    <TIME_SLOT TIME_SLOT_ID="ts2" TIME_VALUE="1000" />
    <TIME_SLOT TIME_SLOT_ID="ts3" TIME_VALUE="2000" />
    <TIME_SLOT TIME_SLOT_ID="ts4" TIME_VALUE="3000" />
  </TIME_ORDER>
  <TIER LINGUISTIC_TYPE_REF="text" TIER_ID="tx@A">
    <ANNOTATION>
      <ALIGNABLE_ANNOTATION ANNOTATION_ID="a1"
        TIME_SLOT_REF1="ts1" TIME_SLOT_REF2="ts2">
        <ANNOTATION_VALUE>&#331;aru</ANNOTATION_VALUE>
      </ALIGNABLE_ANNOTATION>
    </ANNOTATION>
    <!-- ask again -->
    <ANNOTATION>
      <ALIGNABLE_ANNOTATION ANNOTATION_ID="a2" EXT_REF="e1"
        TIME_SLOT_REF1="ts3" TIME_SLOT_REF2="ts4">
        <ANNOTATION_VALUE><![CDATA[<molo>]]></ANNOTATION_VALUE>
      </ALIGNABLE_ANNOTATION>
    </ANNOTATION>
  </TIER>
  <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="text" TIME_ALIGNABLE="true"/>
  <REF_LINK_SET LINK_SET_ID="s1">
    <GROUP_REF_LINK REF_LINK_ID="l1" REFS="a2"/>
  </REF_LINK_SET>
  <EXTERNAL_REF EXT_REF_ID="e1" TYPE="lexen_id" VALUE="molo"/>
</ANNOTATION_DOCUMENT>
"""
FIRST, SECOND = (0, 1000, "ŋaru"), (2000, 3000, "<molo>")


@pytest.fixture
def saved(tmp_path):
    def result(*corrections, source=None):
        path = tmp_path / "story.eaf"
        path.write_bytes(source or SOURCE.encode())
        return corrected_eaf(path, corrections)

    return result


def test_no_corrections_give_the_files_own_bytes(saved):
    assert saved() == SOURCE.encode()


@pytest.mark.parametrize(
    ("declared", "codec", "mark", "newline"),
    [
        ("UTF-8", "utf-8", "", "\n"),
        ("utf-8", "utf-8", "\ufeff", "\r\n"),
        ("UTF-16", "utf-16-le", "\ufeff", "\r\n"),
        ("UTF-16", "utf-16-be", "\ufeff", "\n"),
        ("ISO-8859-1", "latin-1", "", "\n"),
    ],
)
def test_only_the_corrected_text_and_time_differ(saved, declared, codec, mark, newline):
    source = mark + SOURCE.replace("UTF-8", declared).replace("\n", newline)
    expected = source.replace("<![CDATA[<molo>]]>", "ŋá &amp; &lt;b&gt;").replace("3000", "3100")

    result = saved(change([SECOND], (2000, 3100, "ŋá & <b>")), source=source.encode(codec))

    assert result == expected.encode(codec, "xmlcharrefreplace")


def test_a_new_annotation_is_indented_like_the_rest_and_numbered_after_the_last_used(saved):
    result = saved(change([FIRST], (0, 400, "ŋa"), (500, 1000, "ru"))).decode()

    assert '<PROPERTY NAME="lastUsedAnnotationId">8</PROPERTY>' in result
    assert '\n    <ANNOTATION>\n      <ALIGNABLE_ANNOTATION ANNOTATION_ID="a8" ' in result
    assert result.index('"a1"') < result.index('"a8"') < result.index('"a2"')


def test_a_merge_keeps_the_comment_and_links_of_the_annotation_that_goes(saved):
    result = saved(change([FIRST, SECOND], (0, 3000, "ŋaru molo"))).decode()

    assert "<!-- ask again -->" in result
    assert 'REFS="a1"' in result
    assert 'TIME_SLOT_REF2="ts4" EXT_REF="e1">' in result


def test_a_character_that_xml_cannot_hold_becomes_a_space(saved):
    assert b">ka ru<" in saved(change([FIRST], (0, 1000, "ka\x0bru")))


def test_a_file_that_is_no_longer_xml_is_refused(saved):
    with pytest.raises(BadFile, match="malformed"):
        saved(change([FIRST], (0, 1000, "ka")), source=SOURCE[:300].encode())
