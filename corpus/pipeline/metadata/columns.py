"""The sheet's columns: what each is for, and the other headings that people give it."""

import re
from functools import lru_cache
from typing import NamedTuple

from corpus.pipeline.metadata.access import parse_access, recognise_licence, yes_or_no
from corpus.pipeline.text import fold


class Column(NamedTuple):
    label: str
    help: str


CORRECTABLE = {
    "collection": Column("Collection", "The deposit or project that the recording belongs to."),
    "session": Column("Session", "Recordings of one event share a session, and so a split."),
    "language": Column("Language", "The recorded language's name. Put ; between several."),
    "iso639_3": Column("ISO 639-3", "Its three-letter code, if it has one."),
    "glottocode": Column("Glottocode", "Its Glottolog code, such as mbos1242."),
    "variety": Column("Variety", "A dialect or variety, which is kept apart from the others."),
    "genre": Column("Genre", "Such as narrative, conversation, elicitation or song."),
    "place": Column("Place", "Where it was recorded: village, region, country."),
    "year": Column("Year", "When it was recorded: 2010, 2009-2011 or a date."),
    "access": Column("Access", "Open, User or Closed. Only Open and User can be released."),
    "licence": Column("Licence", "The licence or permission under which it may be released."),
    "permanent_id": Column("Permanent id", "The collection's handle or DOI."),
    "steward": Column("Steward", "Who answers for the collection. A release shows this."),
    "speakers": Column("Speakers", "Ana; Ben, or with their tier labels: S1=Ana; S2=Ben."),
    "credited": Column("Credited", "Speakers who chose to be named in releases: Ana; Ben."),
    "channels": Column("Channels", "Speakers with a channel to themselves: Ana=1; Ben=2."),
    "is_consent": Column("Consent recording", "Yes if it records someone giving consent."),
    "snr": Column("SNR", "Your own estimate of speech over noise, in dB, in place of ours."),
    "c50": Column("C50", "Your own estimate of speech clarity, in dB, in place of ours."),
}
COLUMNS = ("file", *CORRECTABLE)

_SYNONYMS = {
    "file": """
        files filename filenames filepath path relativepath recording recordings recordingfile
        audio audiofile audiofilename audiopath soundfile media mediafile wav wavfile video
        videofile eaf eaffile elanfile annotationfile textgrid folder directory fichier
        nomdufichier archivo fichero arquivo datei dateiname berkas файл""",
    "collection": """
        collectionname collectionid corpus deposit project coleccion colecao sammlung koleksi
        коллекция""",
    "session": "sessionid sessionname bundle seance sesion sessao sitzung sesi сессия",
    "language": """
        languages lang languagename subjectlanguage subjectlanguages contentlanguage
        objectlanguage langue lengua idioma lingua sprache bahasa язык""",
    "iso639_3": "iso iso639 iso3 isocode iso639code iso6393code languagecode langcode codeiso",
    "glottocode": "glottolog glottologcode glottologid",
    "variety": "dialect dialecte variete dialecto variedad dialeto dialekt dialek диалект",
    "genre": "genres domain texttype discoursetype genero gattung жанр",
    "place": """
        places placename location locality village town city community site fieldsite district
        province region country recordingplace recordinglocation placeofrecording placerecorded
        locationregion locationcountry lieu lieudenregistrement localite ville pays lugar
        lugardegrabacion localidad comunidad pueblo municipio provincia pais local localdagravacao
        localidade aldeia comunidade regiao ort aufnahmeort dorf tempat lokasi desa kampung
        kabupaten provinsi negara место местозаписи село деревня страна""",
    "year": """
        years date dates recordingdate recordingyear daterecorded yearrecorded dateofrecording
        yearofrecording recorded recordedon sessiondate originationdate annee datedenregistrement
        ano fecha fechadegrabacion data datadagravacao datadegravacao jahr datum aufnahmedatum
        tahun tanggal tanggalrekaman год дата датазаписи""",
    "access": """
        availability levelofaccess niveaudacces niveldeacceso zugang zugriff akses доступ""",
    "licence": "license licenses licences licencia licenca lizenz lisensi лицензия",
    "permanent_id": "permanentidentifier persistentid persistentidentifier pid handle doi",
    "steward": "collectionsteward depositor",
    "speakers": """
        speaker speakername speakernames participant participants consultant consultants locuteur
        locuteurs hablante hablantes falante falantes sprecher penutur говорящие""",
    "credited": "creditedspeakers",
    "channels": "speakerchannels",
    "is_consent": "consentrecording",
    "snr": "snrdb speechsnr signaltonoise signaltonoiseratio",
    "c50": "c50db",
}


# Further columns that can restrict, and the answer with which they do not.
_CONDITIONS = {
    False: re.compile(
        "restrict(ed|ions?)|embargo(ed)?|confidential|sensitive|private|closed|rights"
    ),
    True: re.compile("consent(given|obtained)?|permissions?|public|open|share(able)?"),
}


@lru_cache(maxsize=1024)
def _key(heading: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", fold(heading))


_BY_HEADING = {
    _key(heading): column for column in COLUMNS for heading in (column, *_SYNONYMS[column].split())
}


def column_of(heading: str) -> str:
    """The column that a heading stands for, or "" if it is none of ours."""
    key = _key(heading)

    # Overlooking a column of access values could release what it closes.
    if re.match("ac+es+(?!s*(ion|ed|date))", key):
        return "access"
    return _BY_HEADING.get(re.sub(r"(?<=speaker)\d+|(?<=participant)\d+", "", key), "")


def restriction_in(heading: str, cell: str) -> str:
    """The term, such as "Confidential: yes", that a cell under a heading not ours amounts to."""
    for harmless, headings in _CONDITIONS.items():
        if headings.fullmatch(_key(heading)) and yes_or_no(cell) is not harmless:
            return cell if parse_access(cell) or recognise_licence(cell) else f"{heading}: {cell}"
    return ""
