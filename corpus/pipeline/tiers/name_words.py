"""What the words in tier names mean, in the languages that linguists work in.

Entries are folded: lower case, without accents. One that ends in `*` matches any word that begins
so. One in a script without spaces matches anywhere in the name.
"""

from enum import StrEnum


class Role(StrEnum):
    TRANSCRIPTION = "transcription"
    TEXT = "text"  # says that the tier holds sentences, but not whose or in what language
    PHONETIC = "phonetic"
    TRANSLATION = "translation"
    MANNER = "manner"  # `free`, `literal`: a translation, unless said of a transcription
    LANGUAGE = "language"  # names a contact language
    GLOSS = "gloss"
    MORPHEME = "morpheme"
    WORD = "word"
    NOTE = "note"
    LABEL = "label"  # mostly names ids or codes, yet is also found on tiers of speech
    CODING = "coding"  # gesture, prosody, metadata and other things that are not the words said
    AMBIGUOUS = "ambiguous"  # `trans`: a transcription or a translation, as the content shows
    NEUTRAL = "neutral"  # tells nothing, but is no speaker's name either


NAME_WORDS = {
    Role.TRANSCRIPTION: """
        transcri* transkri* trascri* transcp* транскри* расшифров* orth ortho orthogr* ortogr* ort
        орфогр* ejaan utterance* utt utts enonce* enunciad* enunciat* ausserung* aeusserung* uiting*
        высказыван* реплик* ujaran tuturan speech spch spoken habla fala parlato spraak речь rede
        vernacular vern verbatim baseline unukuzi nukuu tokples tx trs trsc txt hablado
        转写 轉寫 转录 轉錄 记音 記音 原文 書き起こし 書起 文字起こし 転写 転記 発話 전사
    """,
    Role.TEXT: """
        text texts texte texto testo teks tekst текст* phrase phrases frase frases фраз* sentence*
        sent oracion* oracao satz zin kalimat sentensi предложен* line lines linea ligne clause*
        turn turns talk discourse dialog* original originale source orig оригинал* verbal iu form
        intonation_unit practical or st ts po ut xv sentenca conversa* 句子 文本 本文 テキスト 方言
    """,
    Role.PHONETIC: """
        ipa api afi мфа phonetic* phonetiq* phonetisch* fonetic* fonetik* fonetis* фонетич*
        phonemic* phonolog* fonemic* fonolog* phon pho fon translit* транслит*
        音标 音標 国际音标
    """,
    Role.TRANSLATION: """
        translat* transl traduc* traduz* tradu trad ubersetz* uebersetz* vertal* перевод* perevod*
        terjemah* tafsiri tanim ceviri tlumacz* preklad* oversatt* oversett* kaannos forditas*
        meaning* sens significado bedeutung arti
        paraphras* subtitle* subtitul* ft fte ftn ftr ftf fts ftg ftp fti fe fn fg tl tn
        te tf xe ltr
        翻译 翻譯 译文 譯文 意译 直译 翻訳 訳 번역 अनुवाद ترجم แปล
    """,
    Role.MANNER: """
        free libre livre frei freie bebas vrij vrije literal* litteral* lit
    """,
    Role.LANGUAGE: """
        english anglais ingles inglese englisch engels inggris англ* french francais frances
        franzosisch spanish espanol espagnol castellano espanhol portug* german deutsch allemand
        aleman russian russe русск* рус indonesia* malay melayu dutch nederlands italian italiano
        chinese mandarin japanese pisin tokpisin pidgin bislama kriol swahili kiswahili hindi nepali
        arabic arabe persian turkish thai vietnamese hausa amharic tagalog finnish swedish norwegian
        en eng fr fra fre es esp spa pt por ger deu ru rus ind nld ita zh zho cmn chn jp jpn tpi tp
        swa swh 英文 英语 英語 中文 汉语 漢語 普通话 日本語 共通語 標準語
    """,
    Role.GLOSS: """
        gloss* glos glosa* glose* глосс* interlin* pos postag* msa part_of_speech wordclass wortart*
        categor* lemma* lemme* lema lexeme* gram grammar grammat* gramat* syntax syntact* graid
        refind idgloss* gra gl gls ge gn gr gf gs ps cf hn rx mc ig
        注释 注釋 词性 詞性 グロス 品詞 逐語
    """,
    Role.MORPHEME: """
        morph* morf* морф* parse* parsing underlying phone phones phoneme phonemes fonema fonemas
        phonem syll* silab* silbe* слог* mau maus mb mr mp mph mor ph
        语素 語素 形態素 音素 音节 音節
    """,
    Role.WORD: """
        word words wort worter woord woorden mot mots palabra palabras palavra palavras parola
        parole слово слова словоформ* kata neno maneno token* tok wd wrd 单词 單詞 単語 词 詞
    """,
    Role.NOTE: """
        note notes nota notas notiz* noten notitie* comment* coment* kommentar* komentar* commento
        remar* anmerk* bemerk* opmerk* observa* osserva* коммент* примеч* заметк* catatan keterangan
        maoni question questions query queries todo descri* beschreib* context* situation* summary
        resum* background footnote* nt nq ng np na nb cmt com comm cm
        备注 備註 注记 備考 メモ コメント 注記
    """,
    Role.LABEL: """
        ref refs referen* segnum number* numero* nummer nomor номер* num id
        ids index 编号 番号
        language languages lang langue idioma lengua sprache tone tones prosod*
    """,
    Role.CODING: """
        gest* жест* gaze blick* regard mirada hand hands handshape* mano manos head eyebrow* mouth*
        body posture facial nonverbal non_verbal action* event* noise* laugh* music* movement*
        tobi pitch stress accent pause pauses silence* vad
        topic* theme* title* titre titulo section* chapter* episode* scene* marker* genre speech_act
        code codes coding codeswitch* tag tags type types status date dt meta metadata media
        stimul* prompt* transcriber* annotator* nv
        addressee xds vcm lex mwu cds 手势 ジェスチャー 視線
    """,
    Role.AMBIGUOUS: "trans tr",
    Role.NEUTRAL: """
        default tier tiers layer spur piste capa trilha слой annotation* anotac* segment* seg
        interval* chunk* main new copy cp child parent lt item unknown nobody unspecified
        none audio sound praat paragraph story ex example*
    """,
}
