"""The words of prompts and translations. A single line has too few function words to go by."""

EVERYDAY_WORDS = {
    "English": """am its us your yours mine these some any many much more most other another each
        every both only also again still already always never away back down off over under after
        before while until through around near inside outside behind together than too well yet
        should could must may might shall cannot can't didn't doesn't isn't wasn't won't i'll i've
        he's she's there's let's we're you're they're what's let get got give gave take took make
        made put see saw look looking know knew think thought want wants wanted need tell told ask
        asked call called saying going goes gone coming eat eating ate drink sleep sit stand walk
        run work help find found keep leave left bring brought hear heard speak talk mean means
        repeat please thank thanks sorry right good bad big small little long old new first last
        next two three four five day night time year today tomorrow yesterday morning man men woman
        women child children people person father mother brother sister wife husband house home
        village water food fire tree dog fish river thing things something nothing anything
        everything someone way place name story word words sentence language say yeah really""",
    "French": """l' d' qu' n' s' j' c' m' t' suis es sommes êtes sera étaient été être ai as avons
        avez avait avoir me te eux ses tes ta notre nos votre vos leurs cet celui celle ceci cela
        quoi quel quelle comment pourquoi combien parce donc puis encore aussi déjà toujours jamais
        beaucoup peu trop rien tous toute toutes même autre autres chez sous sans vers entre après
        avant depuis devant derrière ici voilà voici non si faire font faut va vais vas vont aller
        allé parti partir vient viens venir venu veut veux peut peux sais sait voir vu dire dis
        dites dit-on dire mis pris donne donné mange manger mangé boire répéter répétez merci
        plaît bon bonne grand grande petit petite deux trois jour nuit fois temps demain hier
        aujourd'hui homme hommes femme femmes enfant enfants gens père mère frère maison village
        eau feu arbre chien poisson forêt chose mot phrase langue histoire""",
    "Spanish": """unos unas soy eres somos ser estoy estás estar estaban eran había han ha he hemos
        nos mí ti tú usted ustedes ellas mis tus nuestro estos estas esos esas aquel quién quien
        cuál dónde donde cuándo cuánto ahora luego después antes siempre nunca todavía otra otro
        otros todos toda todas nada nadie algo mucho mucha muchos poco sin sobre hasta desde entre
        allá allí acá ni solo mismo hace hacer hizo haciendo voy vas vamos van ir iba fueron viene
        vino venir llegó tengo tienes tenía tienen quiero quiere puede puedo sabe sé ver vio decir
        dices dicen digo diciendo comer come dar dio llama significa repetir favor gracias grande
        dos tres día días noche vez tiempo hoy ayer mañana hombre mujer niño niños hijo hija gente
        padre madre papá mamá hermano casa pueblo agua fuego árbol perro río cosa palabra lengua
        historia""",
    "Portuguese": """uns umas sou somos ser estou estão estar eram foram tinha têm tenho há me te
        lhe elas vocês dele dela deles nosso nossa seus meus pelo pela num numa às este esta isto
        aquele aquela quem qual onde quanto agora depois antes sempre nunca ainda outra outro todos
        tudo nada sem sobre até ali só mesmo bem ou faz fazer fez vou vamos vão vem veio quero quer
        pode sabe sei ver viu dizer diz fala falar falou comer chama significa repetir favor
        obrigado obrigada bom grande dois duas três dia noite vez hoje ontem amanhã homem mulher
        criança filho gente pai mãe irmão casa aldeia água fogo árvore cachorro peixe rio coisa
        palavra língua história né""",
    "Russian": """о об от до при под над без через после перед или если ли ни нам вам вас ними него
        неё нее них нему мой моя мои твой наш наша свой свою свои себя себе сам сама эти этого этом
        эту такой какой кто где куда почему зачем сколько здесь туда сюда теперь сейчас тогда опять
        снова тоже всегда никогда ничего много мало хорошо можно надо нужно будет буду быть стал
        стала пошёл пошел пошла пошли пришёл пришел пришла идёт идет иди взял видит увидел знаю
        хочу жил жили говорят сказать скажи скажите значит повторите пожалуйста спасибо давай один
        одна два три раз день ночь время сегодня вчера завтра человек люди женщина старик дети сын
        отец мать брат жена дом домой вода огонь дерево собака рыба слово язык""",
    "Indonesian": """kau engkau anda beliau nya sini situ sana siapa mana dimana bagaimana kenapa
        mengapa berapa kapan bukan jangan sedang telah pernah harus boleh dapat ingin hanya sangat
        sekali lebih semua sendiri oleh kepada tentang sampai sebelum supaya bahwa ketika waktu
        terus baru nanti tadi begini memang mungkin datang pulang makan minum tidur lihat melihat
        bilang berkata kata tahu ambil bawa buat membuat kasih terima tolong ulangi artinya baik
        besar kecil dua tiga hari malam besok kemarin anak ibu bapak perempuan laki-laki rumah
        kampung air pohon anjing ikan bahasa cerita""",
}
