"""From a depositor's genre, in any of several languages, to one of the eleven domains."""

import re
from collections.abc import Mapping
from functools import lru_cache

from corpus.pipeline.metadata.access import term_key

MIXED, OTHERS = "Mixed", "Others"

# English, French, Spanish, Portuguese, German, Indonesian, Russian and Chinese, without accents.
# `*` stands for any ending, and `_` for the space inside a phrase.
_WORDS = {
    "Read": """
        read reading* read_speech scripted lu lue lecture_a_voix_haute lectura* leido leitura*
        gelesen* vorlesen lesetext bacaan membaca чтение 朗读""",
    "Conversational": """
        convers* dialog* discussion* chat chatting interactive* interaction* gossip* meeting*
        debat* causerie* charla* platica* discusion* bate_papo gesprach* unterhaltung* konversation*
        percakapan obrolan диалог* разговор* бесед* 对话 会话""",
    "Narrative": """
        narra* story stories storytelling tale tales folktale* folklore fairytale* fable* myth*
        legend* history histories anecdot* autobiograph* biograph* retelling* epic epics
        recit recits conte contes histoire* cuento* relato* leyenda* mito mitos historia*
        conto contos lenda* fabula* erzahl* marchen geschichte* cerita dongeng narasi
        рассказ* сказк* нарратив* миф* легенд* предани* истори* 故事 叙事 传说""",
    "Interview": """
        interview* entretien* entrevista* wawancara интервью 访谈 采访""",
    "Elicited": """
        elicit* elizit* elisitasi stimul* wordlist* word_list* paradigm* questionnaire* swadesh
        experiment* task tasks lexicon lexical vocabular* minimal_pair* sentence_list*
        pear_story pear_stories frog_story frog_stories liste_de_mots lexique enquete*
        lista_de_palabras lista_de_palavras cuestionario* questionario* estimulo* wortliste*
        fragebogen daftar_kata элицит* анкет* список_слов 词表""",
    "Ceremonial": """
        ceremon* ritual* rite rites prayer* blessing* incantation* funeral* wedding* liturg*
        formulaic* rituel* priere* rezo* oracao cerimon* zeremonie* gebet* upacara doa
        обряд* ритуал* молитв* 仪式""",
    "Song/Chant": """
        song songs singing sung chant* lullab* hymn* lament* music* chanson* berceuse* musique
        cancion* canto cantos cancao cancoes cantiga* lied lieder gesang* musik lagu nyanyian
        песн* пение 歌曲 民歌""",
    "Lecture/Speech": """
        lecture* speeches public_speech political_speech orator* oration* sermon* hortatory
        lesson* discours conference* discurso* conferencia* palestra* sermao rede vortrag* predigt*
        pidato ceramah khotbah лекци* проповед* 演讲""",
    "Broadcast/Media": """
        broadcast* radio* television tv news podcast* documentary media emission* noticia*
        rundfunk* nachrichten siaran berita радио* новост* 广播""",
    MIXED: "mixed mixte mixto misto gemischt campuran смешан*",
}
DOMAINS = (*_WORDS, OTHERS)

# These decide only where no word above does: "Oral history interview" is not one of them.
_WEAK_WORDS = {
    "Lecture/Speech": "speech talk",
    OTHERS: """
        other others misc* procedur* descript* explanat* expository instruction* recipe* report*
        poem* poetry verbal_art proverb* riddle* joke* ludic language_play drama unintelligible*
        consent* autre autres otro otros outro outros sonstige* lainnya другое 其他""",
}
_WHOLE_ONLY = {"speech", "talk"}  # "child speech" is no oration

# Where one genre has words of several domains, the setting outweighs what is told in it.
_PRECEDENCE = ("Read", "Elicited", "Interview", "Broadcast/Media", "Song/Chant", "Ceremonial")


def _pattern(words: str) -> re.Pattern[str]:
    forms = [
        f"^{word}$" if word in _WHOLE_ONLY else term_key(word).replace("*", r"\w*")
        for word in words.split()
    ]
    return re.compile(rf"(?<!\bnon )(?<!\bnot )\b(?:{'|'.join(forms)})\b")


@lru_cache(maxsize=1)
def _tables() -> list[dict[str, re.Pattern[str]]]:
    return [
        {domain: _pattern(words) for domain, words in table.items()}
        for table in (_WORDS, _WEAK_WORDS)
    ]


def domain_of(genre: str, extra: Mapping[str, str] | None = None) -> str:
    """`extra` is an admin's table, from genres as written to domains, and comes first."""
    return _look_up(genre, extra or {}) or OTHERS


def is_mapped(genre: str, extra: Mapping[str, str] | None = None) -> bool:
    """False for a genre that falls to Others only because no table knows it."""
    return not genre.strip() or _look_up(genre, extra or {}) is not None


def _look_up(genre: str, extra: Mapping[str, str]) -> str | None:
    if extra.get(genre) in DOMAINS:
        return extra[genre]

    # "Discourse: Narrative" is a genre and its subgenre, which is the more exact of the two.
    for level in reversed(genre.split(":")):
        parts = [part.strip() for part in re.split(r"[;,/|&+]| and ", level)]
        domains = {extra.get(part) or _built_in(part) for part in parts} & {*DOMAINS}
        if named := domains - {OTHERS}:
            return named.pop() if len(named) == 1 else MIXED

    return OTHERS if any(map(_built_in, genre.split(":"))) else None


@lru_cache(maxsize=4096)
def _built_in(genre: str) -> str | None:
    key = term_key(genre)
    for table in _tables():
        found = [domain for domain, pattern in table.items() if pattern.search(key)]
        if found:
            return next((domain for domain in _PRECEDENCE if domain in found), found[0])
    return None
