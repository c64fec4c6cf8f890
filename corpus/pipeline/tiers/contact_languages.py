"""Recognise the languages that linguists translate into, by their commonest small words."""

from collections import Counter, defaultdict

FUNCTION_WORDS = {
    "English": """the a an and of to in is are was were be been it he she they we you i his her
        their my your our him them me that this these those there here with for on at from by not
        no but or so then when what who where how why which will would can have has had do does did
        said says if as up out all one like just very now go went come came about into because
        don't it's i'm that's yes okay""",
    "French": """le la les un une des de du et est sont était à au aux en dans il elle ils elles je
        tu nous vous on ne pas que qui ce cette ces se sa son ses mon ma mes ton pour avec sur par
        mais ou où a ont y lui leur ça c'est qu'il d'un d'une n'est s'est j'ai n'a très plus comme
        quand alors fait dit tout moi toi oui là bien""",
    "Spanish": """el la los las un una de del y que qué en es son era está están estaba a al se no
        sí si por para con su sus mi tu lo le les me te yo él ella ellos nosotros pero como cómo
        cuando ya muy más hay este esta ese esa eso esto así entonces dice dijo también porque ahí
        aquí fue va pues todo o bien bueno tiene""",
    "Portuguese": """o a os as um uma de do da dos das e que em no na nos é são era está estava se
        não sim por para pra com seu sua meu minha eu ele ela eles nós você mas como quando já muito
        mais tem esse essa isso assim então disse também porque aí aqui lá foi vai ao""",
    "Italian": """il lo la i gli le un una di del della dei e che in nel nella è sono era a al alla
        si non per con suo sua mio mia io lui lei noi loro ma come quando molto più questo questa
        quello poi anche perché ha hanno ho da mi ci cosa""",
    "German": """der die das den dem des ein eine einen einem und ist sind war waren in im zu zum
        von mit auf für nicht ich du er sie es wir ihr sich mein sein aber oder dann wenn als dass
        was wie wo hat haben habe auch noch so da ja nach aus an wird man schon""",
    "Dutch": """de het een en van is zijn was waren in te op met voor niet ik je jij hij zij ze we
        wij dat die dit deze maar of dan toen als wat hoe waar heeft hebben heb ook nog zo er daar
        naar uit aan om bij wel mijn""",
    "Russian": """и в во не на я он она оно они мы ты вы что с со а как это то по но к у из за от
        так же бы его её ее их ему ей им меня мне тебя тебе нас был была было были есть нет да вот
        там тут когда потом уже ещё еще все всё этот эта тот говорит сказал сказала ну для только
        чтобы очень""",
    "Indonesian": """yang dan di ke dari itu ini tidak tak ada dengan untuk saya aku kamu dia ia
        kami kita mereka sudah akan juga pada adalah atau tapi tetapi jadi kalau karena lalu
        kemudian bisa mau apa lagi saja orang dalam sama begitu setelah katanya belum masih pergi
        punya seperti sekarang banyak satu""",
    "Tok Pisin": """long bilong blong em i ol na mi yu mipela yumi yupela tupela dispela wanpela
        bai bin pinis stap go kam no nogat tasol olsem orait nau wantaim tok gat wanem save taim
        olgeta hem oli wan ia""",
    "Swahili": """na ya wa kwa ni za katika cha vya kama hii huyu hiyo huo hizo yeye mimi wewe sisi
        wao lakini sana kwamba alikuwa ilikuwa kuwa sasa basi hapa pale yake yangu wake wangu kwenye
        baada hivyo tu pia au mtu watu nini ndiyo akasema halafu mpaka moja""",
    "Turkish": """bir ve bu şu o da de ne için ile çok ben sen biz onlar ama gibi sonra var yok daha
        mi mı değil dedi kadar her şey zaman diye ki onu bana benim şimdi""",
    "Hindi": """है हैं था थी थे का की के को में से पर और नहीं यह वह ये वे मैं हम तुम आप एक भी
        तो ही ने कि
        क्या हो लिए फिर""",
    "Nepali": """छ छन् थियो हो र को का मा ले लाई यो त्यो म हामी तिमी उनी एक पनि अनि त नै के भयो भने
        छैन गरेर पछि अब""",
    "Arabic": """في من على إلى الى عن أن ان هذا هذه ذلك هو هي أنا انا نحن كان كانت لا
        ما مع التي الذي
        ثم قال كل لم بعد""",
    "Persian": """و در به از که این آن را با است بود من تو او ما یک برای هم می شد گفت تا بعد""",
    "Vietnamese": """và là của có không một những các tôi nó anh người này đó cho với trong được đã
        thì mà rồi đi ở""",
}

_LANGUAGES_OF: dict[str, list[str]] = defaultdict(list)
for _language, _words in FUNCTION_WORDS.items():
    for _word in _words.split():
        _LANGUAGES_OF[_word].append(_language)

# These scripts put no spaces between words, and in a field archive they name the language.
BY_SCRIPT = {"Hani": "Chinese", "Jpan": "Japanese", "Kore": "Korean", "Thai": "Thai"}

# Any language has a few short words, such as `a` or `na`, that are on some list. So one word
# counts for at most this share of the text, and a language shows only by a variety of them.
_MOST_FOR_ONE_WORD = 0.03


def contact_language(words: Counter[str], script: str) -> tuple[str, float]:
    """The likeliest contact language, and the share of the words that point to it."""
    if script in BY_SCRIPT:
        return BY_SCRIPT[script], 0.5

    total = words.total()
    most = max(1.0, total * _MOST_FOR_ONE_WORD)
    weights: dict[str, float] = defaultdict(float)
    for word in sorted(words.keys() & _LANGUAGES_OF.keys()):
        weight = min(words[word], most) * (0.5 if len(word) == 1 else 1)
        for language in _LANGUAGES_OF[word]:
            weights[language] += weight

    if not weights:
        return "", 0.0
    language = max(weights, key=weights.__getitem__)
    return language, weights[language] / max(total, 8)
