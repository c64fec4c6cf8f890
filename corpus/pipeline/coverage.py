"""Which languages a speech model knows."""

import re

from corpus.pipeline import languages
from corpus.pipeline.errors import Refusal

MAX_CODES = 10_000

# Whisper large-v3's tokens in ISO 639-3. A macrolanguage stands with its standard variety.
_WHISPER = """
    afr amh ara arb asm aze azj bak bel bul ben bod bre bos cat ces cym dan deu ell eng spa est ekk
    eus fas pes fin fao fra glg guj hau haw heb hin hrv hat hun hye ind isl ita jpn jav kat kaz khm
    kan kor lat ltz lin lao lit lav lvs mlg plt mri mkd mal mon khk mar msa zsm mlt mya nep npi nld
    nno nor nob oci pan pol pus pbu por ron rus san snd sin slk slv sna som sqi als srp sun swe swa
    swh tam tel tgk tha tuk tgl tur tat ukr urd uzb uzn vie yid ydd yor yue zho cmn
"""
SHIPPED = {"Whisper": frozenset(_WHISPER.split())}


def parse_codes(text: str) -> list[str]:
    """From a list as model cards print them: `fr`, `fra`, `fra_Latn`, `fr-CA` or `stan1290`."""
    tokens = re.findall(r"[\w-]+", text.lower())
    if not 0 < len(tokens) <= MAX_CODES:
        raise Refusal(f"List from 1 to {MAX_CODES:,} ISO 639 codes or glottocodes.")

    codes = set()
    for token in filter(None, (re.split("[-_]", one.strip("-_"))[0] for one in tokens)):
        if known := languages.by_code(token):
            codes.add(known.code)
        elif re.fullmatch("[a-z]{3}", token):
            codes.add(token)  # a macrolanguage, or one that Glottolog lacks
        else:
            raise Refusal(f"“{token[:20]}” is not a known ISO 639 code or glottocode.")
    return sorted(codes)
