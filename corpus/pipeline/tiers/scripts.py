"""The script that a text is written in."""

import unicodedata
from collections import Counter
from functools import cache

# ISO 15924 codes, by the first word of a letter's Unicode name.
_CODES = {
    "LATIN": "Latn", "CYRILLIC": "Cyrl", "GREEK": "Grek", "ARABIC": "Arab", "HEBREW": "Hebr",
    "ARMENIAN": "Armn", "GEORGIAN": "Geor", "ETHIOPIC": "Ethi", "TIFINAGH": "Tfng", "NKO": "Nkoo",
    "VAI": "Vaii", "ADLAM": "Adlm", "SYRIAC": "Syrc", "THAANA": "Thaa", "DEVANAGARI": "Deva",
    "BENGALI": "Beng", "GURMUKHI": "Guru", "GUJARATI": "Gujr", "ORIYA": "Orya", "TAMIL": "Taml",
    "TELUGU": "Telu", "KANNADA": "Knda", "MALAYALAM": "Mlym", "SINHALA": "Sinh", "OL": "Olck",
    "MEETEI": "Mtei", "LIMBU": "Limb", "TIBETAN": "Tibt", "MONGOLIAN": "Mong", "THAI": "Thai",
    "LAO": "Laoo", "KHMER": "Khmr", "MYANMAR": "Mymr", "YI": "Yiii", "LISU": "Lisu", "CJK": "Hani",
    "HIRAGANA": "Kana", "KATAKANA": "Kana", "HANGUL": "Kore", "CANADIAN": "Cans",
    "CHEROKEE": "Cher",
}  # fmt: skip

# For the scripts that put no space between words.
LETTERS_PER_WORD = {
    "Hani": 1.6, "Jpan": 2.5, "Kana": 4, "Yiii": 1.6,
    "Thai": 4, "Laoo": 4, "Khmr": 4, "Mymr": 3, "Tibt": 4,
}  # fmt: skip

# Letters that practical orthographies also use (ɛ ɔ ŋ ə ɨ ɓ ɗ ɲ ʔ and others) are left out.
_IPA_ONLY = frozenset("ɐɑɒɕɘɜɞɟɡɢɤɥɦɪɫɬɭɮɯɰɱɳɴɵɶɸɹɺɻɽɾʀʁʂʃʈʌʍʎʏʐʑʒʕʙʛʜʝʟʡʢʣʤʦʧʰʲˀˈˌːˑˠˤ˥˦˧˨˩")


@cache
def _script_of(character: str) -> str:
    if not character.isalpha():
        return ""

    family = unicodedata.name(character, "").partition(" ")[0]
    return "" if family == "MODIFIER" else _CODES.get(family, "Zzzz")


def describe_script(text: str) -> tuple[str, float]:
    """The ISO 15924 code of most of the letters, and the share of signs that only the IPA has."""
    if text.isascii():
        return ("Latn" if text.lower() != text.upper() else ""), 0.0

    characters = Counter(text)
    scripts: Counter[str] = Counter()
    for character, number in characters.items():
        scripts[_script_of(character)] += number
    del scripts[""]
    if not scripts:
        return "", 0.0

    # Japanese mixes kanji into its kana. Kana alone is how Ryukyuan and Ainu are written.
    if scripts["Kana"] and scripts["Kana"] / 10 <= scripts["Hani"] <= scripts["Kana"] * 10:
        scripts["Jpan"] = scripts.pop("Kana") + scripts.pop("Hani")

    phonetic = sum(characters[sign] for sign in _IPA_ONLY.intersection(characters))
    return scripts.most_common(1)[0][0], phonetic / scripts.total()
