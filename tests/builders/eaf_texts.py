"""One made-up story in a made-up language, with the other tiers that a linguist might add."""

SPOKEN = [
    "ŋaru kitewa molo",
    "tembu ŋaru wolisa pekani rumo sikatu",
    "kuru pela",
    "molo tiwana kesu barinu ŋaru tolomi wekasa puri",
    "sikatu rumo ketani wolu",
    "pekani tembu sarulo mikewa tanu",
    "wolisa kuru benato",
    "barinu kesu lomati ruwe pikano telu samuri",
]
CYRILLIC = [
    "ӈару китэва моло",
    "тэмбу ӈару волиса пэкани румо сикату",
    "куру пэла",
    "моло тивана кэсу барину ӈару толоми вэкаса пури",
    "сикату румо кэтани волу",
    "пэкани тэмбу саруло микэва тану",
    "волиса куру бэнато",
    "барину кэсу ломати рувэ пикано тэлу самури",
]
PHONETIC = [text.replace("a", "ɑː").replace("r", "ɾ") for text in SPOKEN]

TRANSLATIONS = {
    "English": [
        "The dog went to the river.",
        "Then he saw that there was a fish in it.",
        "It was very big.",
        "He said to his brother that they would have it for dinner.",
        "But the fish did not come out.",
        "So they sat on the bank and waited.",
        "When night came they left.",
        "That is why dogs do not like water, as you know.",
    ],
    "French": [
        "Le chien est allé à la rivière.",
        "Alors il a vu un poisson dans le courant.",
        "Il était très gros.",
        "Il dit à son frère que ce serait pour leur dîner.",
        "Mais le poisson ne sort pas.",
        "Ils se sont assis sur la rive pour attendre.",
        "Quand la nuit vint, ils partirent.",
        "C'est pour ça que les chiens ont peur de la pluie.",
    ],
    "Spanish": [
        "El perro se fue al río.",
        "Entonces vio que había un pez en el agua.",
        "Era muy grande, pues.",
        "Le dijo a su hermano que lo iban a comer en la cena.",
        "Pero el pez no salió de ahí.",
        "Se sentaron en la orilla para esperar.",
        "Cuando llegó la noche se fueron.",
        "Por eso a los perros no les gusta el agua.",
    ],
    "Russian": [
        "Собака пошла к реке.",
        "Потом она увидела, что там была рыба.",
        "Она была очень большая.",
        "Она сказала брату, что это будет им на ужин.",
        "Но рыба так и не вышла.",
        "Они сели на берегу и ждали.",
        "Когда стемнело, они ушли.",
        "Вот почему собаки не любят воду, как ты уже знаешь.",
    ],
    "Indonesian": [
        "Anjing itu pergi ke sungai.",
        "Lalu dia melihat ada ikan di dalam air.",
        "Ikan itu besar sekali.",
        "Dia bilang pada adiknya, kita akan makan ikan ini nanti.",
        "Tetapi ikan itu tidak keluar.",
        "Jadi mereka duduk dan menunggu di tepi.",
        "Setelah malam mereka pulang.",
        "Karena itu anjing tidak suka dengan air sampai sekarang.",
    ],
    "Chinese": [
        "狗去了河边。",
        "然后它看见水里有一条鱼。",
        "鱼很大。",
        "它对弟弟说晚上我们就吃这条鱼。",
        "可是鱼没有出来。",
        "它们坐在岸上等着。",
        "天黑了就走了。",
        "所以狗到现在都不喜欢水。",
    ],
}
ENGLISH = TRANSLATIONS["English"]

GLOSSES = [" ".join(f"stem{'s' * n}-PST.3SG" for n, _ in enumerate(t.split())) for t in SPOKEN]
WORDS = [text.split() for text in SPOKEN]
