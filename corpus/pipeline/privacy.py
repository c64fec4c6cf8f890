"""Find participants' names in paths and transcripts, and tell names from mere labels."""

import re
from collections.abc import Iterable
from itertools import chain, pairwise, permutations

from corpus.pipeline.text import fold, nfc

# A name of this many letters is seldom an ordinary word or a chance part of one.
DISTINCTIVE_LETTERS = 5
MAX_NAME_LETTERS = 40
MAX_NAME_PARTS = 8

# Not \w, which would cut words at combining marks, and so at most vowels of Indic scripts.
_WORD = re.compile(r"[^\s\d\x00-@\[-`{-\xbf\u2000-\u206f\u3000-\u303f\uff00-\uff20ʼ।॥،؛؟]+")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]")

_PARTICLES = """
    de del della di da das do dos du la las le los van von der den ter bin binti ibn al el y e
    the of and mr mrs ms dr prof sr sra jr don dona pak bapak bu ibu"""
_LABEL_WORDS = """
    speaker speakers spk spkr sp participant participants part consultant informant interviewer
    interviewee researcher linguist narrator storyteller singer signer teacher student collector
    recorder translator transcriber annotator investigator experimenter subject listener audience
    child children kid mother father grandmother grandfather woman women man men girl boy male
    female adult elder person people voice other others unknown unidentified unspecified anonymous
    anon none nobody all everyone group main first second third left right channel new test
    one two three four five six seven eight nine ten uno dos tres une deux trois old older young
    younger native local language speaking talker reader respondent assistant fieldworker friend
    wife husband son daughter brother sister lady baby chief crowd background unclear multiple
    locuteur locutrice enqueteur enquetrice informateur informatrice inconnu homme femme enfant
    hablante entrevistador entrevistadora entrevistado entrevistada investigador investigadora
    informante participante consultor narrador narradora desconocido hombre mujer
    falante pesquisador pesquisadora sprecher sprecherin unbekannt penutur pembicara peneliti
    говорящии диктор информант интервьюер собиратель рассказчик
    default tier text texte texto transcription transcripcion transcricao transcript translation
    traduction traduccion utterance utterances sentence sentences phrase phrases word words gloss
    tx ft mb ge note notes comment comments ref trans orth ortho orthography ipa phonetic segment
    speech free interlinear segnum paragraph english french spanish"""
_NOT_NAMES = frozenset(fold(_LABEL_WORDS).split())
_NOT_ALONE = frozenset(_PARTICLES.split())


# Letters that folding keeps, as people respell them in file names.
_PLAIN = str.maketrans("øłđıɛɔŋɨʉəɓɗ", "oldieoniuebd") | str.maketrans({"æ": "ae", "œ": "oe"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def is_personal_name(label: str) -> bool:
    """True for "Sandra Quieta" and "Winarno"; false for "S1", "Speaker A" and initials."""
    return bool(_name_parts(label))


def is_full_name(label: str) -> bool:
    """Whether two sessions' speakers with this label can be taken for one person."""
    parts = _name_parts(label)
    is_unspaced = len(parts) == 1 and len(parts[0]) >= 3 and bool(_UNSPACED.search(label))
    has_label_word = not _NOT_NAMES.isdisjoint(map(_plain, _words(label)))
    return (len(parts) >= 2 or is_unspaced) and not has_label_word


def _plain(text: str) -> str:
    return text.lower() if text.isascii() else fold(text).translate(_PLAIN)


def _words(text: str) -> list[str]:
    """Split at punctuation and digits, and inside CamelCase."""
    words = []
    for word in _WORD.findall(nfc(text)):
        cuts = [
            place
            for place in range(1, len(word))
            if word[place].isupper()
            and (word[place - 1].islower() or word[place + 1 : place + 2].islower())
        ]
        words += [word[start:end] for start, end in pairwise([0, *cuts, len(word)])]
    return words


def _name_parts(label: str) -> list[str]:
    """The words of a label that identify someone, folded."""
    words = _words(label)

    # In "ANA RUIZ" the capitals are a style; in "AR" or "Speaker ABC" they are initials.
    is_shouted = label.isupper() and any(len(word) > 3 for word in words)
    parts = [
        _plain(word)
        for word in words
        if len(word) > 1
        and not _has_no_vowel(word)
        and (is_shouted or len(word) > 3 or not _is_initials(word))
    ]
    parts = [part for part in parts if part not in _NOT_NAMES]
    return [part for part in parts if part not in _NOT_ALONE or parts == [part] == [_plain(label)]]


def _is_initials(word: str) -> bool:
    return word.isupper() or (word.islower() and len(word) == 2)


def _has_no_vowel(word: str) -> bool:
    """Two letters are let pass, for the surname Ng."""
    return word.isascii() and len(word) > 2 and not re.search("[aeiouy]", word.lower())


class Names:
    """Sets of name forms, so that a search costs the same for any number of names."""

    def __init__(self, names: Iterable[str], in_full: Iterable[str] = ()) -> None:
        """Of the names `in_full`, no single part counts."""
        self._parts: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()
        self._run_together: set[str] = set()

        for name in {*chain.from_iterable(map(_spellings, names))}:
            parts = _name_parts(name)[:MAX_NAME_PARTS]
            self._parts.update(parts)
            self._pairs.update(permutations(parts, 2))
            if parts:
                self._run_together.add("".join(map(_plain, _words(name))))
            for first, second in permutations(parts, 2):
                self._run_together.update((first + second, first[0] + second, first + second[0]))

        for name in {*chain.from_iterable(map(_spellings, in_full))}:
            pairs = list(permutations(_name_parts(name)[:MAX_NAME_PARTS], 2))
            self._pairs.update(pairs)
            self._run_together.update(map("".join, [*pairs, map(_plain, _words(name))]))

        self._forms = self._parts | {form for form in self._run_together if len(form) > 3}
        self._unspaced = {form for form in self._forms if _UNSPACED.search(form)}
        self._openings = {part[:DISTINCTIVE_LETTERS] for part in chain(self._parts, *self._pairs)}

    def in_path(self, text: str) -> bool:
        """Generous, since a path that is wrongly made opaque costs little."""
        words = {*map(_plain, _words(text)), *_WORD.findall(_plain(text))}
        has_pair = not self._pairs.isdisjoint(pairwise(map(_plain, _words(text))))
        return has_pair or any(map(self._in_word, words)) or self._in_unspaced(text)

    def _in_word(self, word: str) -> bool:
        if word in self._forms or word[:4] in self._parts or word[-4:] in self._parts:
            return True
        return _holds(word, self._forms, DISTINCTIVE_LETTERS)

    def in_text(self, text: str) -> bool:
        """A short name counts only with a capital, or beside another part of the same name."""
        words = _WORD.findall(_plain(text))
        if self._openings.isdisjoint([word[:DISTINCTIVE_LETTERS] for word in words]):
            return self._in_unspaced(text)

        return (
            not self._pairs.isdisjoint(pairwise(words))
            or any(map(self._is_name, _WORD.findall(nfc(text))))
            or self._in_unspaced(text)
        )

    def _is_name(self, word: str) -> bool:
        key = _plain(word)
        if key in self._parts:
            is_caseless = word.lower() == word.upper()
            return len(key) >= (3 if is_caseless else DISTINCTIVE_LETTERS) or word[0].isupper()

        # Many languages join case endings to a name.
        ends = range(DISTINCTIVE_LETTERS, min(len(key), MAX_NAME_LETTERS))
        return word[0].isupper() and any(key[:end] in self._parts for end in ends)

    def _in_unspaced(self, text: str) -> bool:
        """Chinese, Thai and their like put no spaces around a name."""
        if not self._unspaced or not _UNSPACED.search(text):
            return False
        return _holds(_plain(text), self._unspaced, 2)


def _spellings(name: str) -> tuple[str, ...]:
    """Among the names of participants, "ANA" is more likely a name than initials."""
    name = name.title() if len(name) == 3 and name.isupper() else nfc(name)
    return name, name.translate(_UMLAUTS)


def _holds(text: str, forms: set[str], shortest: int) -> bool:
    return any(
        text[start:end] in forms
        for start in range(len(text))
        for end in range(start + shortest, min(len(text), start + MAX_NAME_LETTERS) + 1)
    )
