"""Invented languages, each with its own letters and a vocabulary that follows Zipf's law."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from corpus.pipeline.text import nfc

# Consonants, then vowels. Most languages share the first, so they look alike to an index.
_LATIN = ("p t k b d g m n s h l r w y f v z ŋ ɲ ʔ ch sh ts kw mb nd ' x j q", "a e i o u ɛ ɔ ə ɨ")
_OTHER_SCRIPTS = [
    ("п т к б д г м н с х л р в й ӄ ӈ ч ш", "а е и о у ы ә ө"),
    ("प त क ब द ग म न स ह ल र व य च ज", "ा े ि ो ु ी"),
    ("ป ต ก บ ด ม น ส ห ล ร ว ย", "า ิ ี ุ ู ะ"),
]
_TONES = ["", "", "\u0301", "\u0300"]


class Tongue:
    def __init__(self, random: np.random.Generator, words: int, is_plain: bool = False) -> None:
        is_latin = is_plain or random.random() < 0.9
        script = _LATIN if is_latin else _OTHER_SCRIPTS[random.integers(len(_OTHER_SCRIPTS))]
        consonants, vowels = (letters.split() for letters in script)
        if is_plain:
            consonants, vowels = consonants[:17], vowels[:5]

        consonants = [one for one in consonants if random.random() < 0.75] or consonants
        tones = _TONES if is_latin and not is_plain and random.random() < 0.4 else [""]
        codas = ["", "", "", *consonants[:8]]
        syllables = [
            nfc(c + v + t) + e for c in consonants for v in vowels for t in tones for e in codas
        ]
        random.shuffle(syllables)

        # The commoner a word, the shorter it is.
        lengths = 1 + (np.log10(np.arange(words) + 1) * random.uniform(0.2, 0.9, words)).astype(int)
        self._random = random
        self.words = _joined(
            pa.array(syllables), _zipf(random, len(syllables), lengths.sum()), lengths, ""
        )

    def lines(self, lengths: NDArray[np.int64]) -> pa.Array:
        return _joined(
            self.words, _zipf(self._random, len(self.words), lengths.sum()), lengths, " "
        )


def _zipf(random: np.random.Generator, among: int, count: int) -> NDArray[np.int64]:
    ranks: NDArray[np.int64] = (3 * ((among + 3) / 3) ** random.random(count) - 3).astype(np.int64)
    return ranks


def _joined(
    pieces: pa.Array, chosen: NDArray[np.int64], lengths: NDArray[np.int64], by: str
) -> pa.Array:
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, pieces.take(chosen)), by)
