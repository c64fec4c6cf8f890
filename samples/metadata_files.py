"""The sample's metadata: a sheet, one IMDI session, one SayMore project, and its README."""

import csv
import io
from collections.abc import Sequence
from pathlib import PurePosixPath

from samples.plan import LANGUAGES, Recording
from samples.speech import VOICES

STEWARD = "Tiercel sample"

_COLUMNS = "file,collection,session,language,iso639_3,genre,access,licence,permanent_id,steward"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

_README = """\
SYNTHETIC SAMPLE

No person speaks in this archive. espeak-ng read out strings of numbers in ten languages. The
transcriptions are its IPA, and the translations are the same numbers in English. No speaker of
these languages has checked them, so do not use them as language data. Genres, access terms and
identifiers are made up, and the faults are planted.

Licence: CC0-1.0, for every file, whatever the made-up metadata says.
Made by `python -m samples.make_sample`.
"""

_IMDI = f"""\
<METATRANSCRIPT xmlns="http://www.mpi.nl/IMDI/Schema/IMDI" Type="SESSION" Version="1"
    FormatId="IMDI 3.03" Date="2026-01-01">
  <Session>
    <Name>ka01</Name>
    <Title>Synthetic numbers</Title>
    <Date>2026-01-01</Date>
    <MDGroup>
      <Project>
        <Name>Synthetic Georgian</Name>
        <Contact><Name>{STEWARD}</Name></Contact>
      </Project>
      <Content>
        <Genre>Ritual</Genre>
        <Languages>
          <Language><Id>ISO639-3:kat</Id><Name>Georgian</Name></Language>
        </Languages>
      </Content>
      <Actors>
        <Actor><Role>Speaker</Role><Name>Voice A</Name></Actor>
      </Actors>
    </MDGroup>
    <Resources>
      <MediaFile>
        <ResourceLink>ka01.ogg</ResourceLink>
        <Type>audio</Type>
        <Access><Availability>Open</Availability></Access>
      </MediaFile>
      <WrittenResource>
        <ResourceLink>ka01.eaf</ResourceLink>
        <Type>Annotation</Type>
        <Access><Availability>Open</Availability></Access>
      </WrittenResource>
    </Resources>
  </Session>
</METATRANSCRIPT>
"""

_PROJECT = f"""\
<Project>
  <Title>Synthetic Tswana</Title>
  <VernacularISO3CodeAndName>tsn: Tswana</VernacularISO3CodeAndName>
  <Depositor>{STEWARD}</Depositor>
</Project>
"""

_SESSION = """\
<Session>
  <title type="string">Synthetic numbers</title>
  <participants type="string">Voice A</participants>
  <genre type="string">narrative</genre>
  <access type="string">Open</access>
</Session>
"""

_PERSON = """\
<Person>
  <notes type="string">A voice of espeak-ng</notes>
</Person>
"""


def metadata_files(recordings: Sequence[Recording]) -> dict[str, str]:
    """Each file's text, by its path."""
    contents = "".join(f"\n{one.path}\n    {one.shows}\n" for one in recordings)
    return {
        "README.txt": _README + contents,
        "sessions.csv": _sheet(recordings),
        "georgian/ka01.imdi": _DECLARATION + _IMDI,
        "tswana/tswana.sprj": _DECLARATION + _PROJECT,
        "tswana/Sessions/tn01/tn01.session": _DECLARATION + _SESSION,
        "tswana/People/Voice A/Voice A.person": _DECLARATION + _PERSON,
    }


def _sheet(recordings: Sequence[Recording]) -> str:
    text = io.StringIO()
    sheet = csv.DictWriter(text, [*_COLUMNS.split(","), "speakers"], lineterminator="\n")
    sheet.writeheader()

    for recording in recordings:
        if not recording.is_lost and "/People/" not in recording.path:
            sheet.writerow(_row(recording))
    return text.getvalue()


def _row(recording: Recording) -> dict[str, str]:
    folder, *below = PurePosixPath(recording.path).with_suffix("").parts
    rights = {
        "file": recording.path,
        "licence": recording.licence,
        "permanent_id": f"synthetic:{folder}",
    }
    if not recording.genre:
        return rights

    return rights | {
        "collection": f"Synthetic {LANGUAGES[folder].name}",
        "session": "-".join(below),
        "language": LANGUAGES[folder].name,
        "iso639_3": LANGUAGES[folder].iso639_3,
        "genre": recording.genre,
        "access": recording.access,
        "steward": STEWARD,
        "speakers": "; ".join(list(VOICES)[: recording.script.voices]),
    }
