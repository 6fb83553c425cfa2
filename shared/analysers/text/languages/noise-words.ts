// What each language adds to its published list of noise words. Those lists were made from formal writing, so they
// lack chat spellings, laughter and the commonest verbs. These are model-written, and cover what English's list covers.

interface NoiseWords {
  words: string;
  laughter?: RegExp;
  /** Words of the published list, or of the English one, that are subjects in this language. */
  meaningful?: string;
}

export const NOISE_WORDS: Readonly<Record<string, NoiseWords>> = {
  ar: {
    words: `يا اللي الي مش بس علي انا انت انتي انتو انتوا احنا نحن ده دي دا دى كده كدة كدا كذا ايه ليه ليش عشان علشان لو ولا وش ايش شو مو
      شي شيء شئ هو هي هم هذا هذه هذي هاد هاي هيك لا ما من مع هل له لها لهم لك لكم لنا لي منه منها منهم منك مني عنه عنها عنهم عليهم
      عليكم علينا فيهم فيك معاه معاك معي معه معك معنا عندي عندك عنده عندنا عندهم اني انك انهم اننا انو لان لانه لانها لكن لما لم لن
      ليس ليست يكون تكون كنت كانوا يعني طيب طب خلاص كمان برضو اوي جدا مره كتير كثير شوية حد حاجة فين وين مين ازاي امتى متى لماذا ماذا
      دلوقتي الحين لسه هنا هناك فقط ممكن يمكن لازم يجب عايز ابي ابغى بدي يقول تقول اقول قالت قلت بقى بقي مافي مفيش كله كلها كلهم بكل
      لكل بدون بلا عبر تحت فوق نفس مثل زي اذا حتى دائما ابدا طبعا فعلا اصلا والله يلا يتم لقد فلا فهو بأن لمن ع ال او الا كم اللهم
      اليه اليك بعده اخر مرة ناس`,
    meaningful: "قوة زيارة عين",
  },
  de: {
    words: `mal halt einfach echt ne nen nem nee nö nix hab habs grad grade gibts gehts isses is net nich sagen sag finde find glaub glaube
      denke weiß weiss mach eigentlich irgendwie vielleicht vllt evtl bzw usw ca naja tja ok eh jo joa jaja hallo bitte leider schon
      immer wieder sowas garnicht sollen sollten könnte könnten wäre wären würde gehen geh kommt lassen lässt sehen sieht steht bleibt
      ans aufs fürs ums drauf raus rein rum dran gerne bisschen paar eher wohl sogar fast total voll gestern lg gesehen wissen
      genau klar bekommen stehen gehört de`,
    meaningful: "gott see not mine rechte schön",
  },
  es: {
    words: `unos unas es son soy eres somos era eran eras fue fui fueron ser sea sean será serán sería sido siendo estar está están estás
      estoy estamos estaba estaban esté estuvo ha han has he hemos hay había haber haya habrá hubiera tener tengo tiene tienen tienes
      tenemos tenía tenga hacer hace hacen haces hago hizo hecho haciendo haga ir voy vas va vamos van iba vaya poder puedo puede pueden
      puedes podemos podría pueda decir dice dicen dices digo dijo dicho ver veo ves ve visto dar da dan doy saber sé sabe sabes creo
      quiero quiere quieres quieren parece sigue pasa deja dejar poner yo ellos ellas nosotros vosotros vos usted ustedes os les mis tus
      nuestro nuestra nuestros nuestras este esta estos estas esto esa esos esas aquel todo toda todos todas otra otros otras algo
      alguien algún alguna algunos nada nadie ningún mismo misma cada mucho mucha muchos muchas tan tanto tanta menos bien así aquí acá
      ahí allí allá ahora hoy ayer luego después antes siempre nunca aún todavía solo sólo casi además entonces pues aunque mientras sino
      entre tras hacia ante según cómo cuándo dónde quién cuál cuánto vez veces cosa cosas dos tal igual bueno vale claro hola oye ay eh
      uy pa pq xq porq ke qe tb tmb tbn vía dl xa xfa ud uds osea
      tres demás`,
    laughter: /^(?=.*j.*j)[jaeiks]{4,}$|^(?:jo){2,}$|^xd+$/,
    meaningful: "poder once",
  },
  fr: {
    words: `ça ca cest jai jsuis chui jsp jpp ya y'a tt tts ts ds pr bcp qd qq qqn pk pq pcq psk stp svp tjr tjrs mm vs ns dc ptet tkt wsh
      oui ouais non si bah ben bon hein euh ah oh voilà bref genre quoi dont donc car ni or comme comment quand pourquoi parce puis alors
      aussi encore déjà toujours jamais très trop plus moins bien peu beaucoup assez tant tellement vraiment juste tout tous toute toutes
      rien personne chaque autre autres quelque quelques chose celui celle ceux elles là après avant depuis pendant entre chez vers sous
      contre selon maintenant aujourd'hui hier enfin fois deux fait fais faites font faut vais vas va vont allez aller veux veut peux
      peut peuvent dois doit dit dis dire sais sait vois voit voir vu crois pense mis met mettre prendre viens vient sinon plutôt surtout
      presque jusqu quelqu lorsque
      aucun aucune disent prend passe`,
    laughter: /^(?:[xp]?[mt]dr+|xd+)$/,
    meaningful: "but don mine",
  },
  hi: {
    words: `मैं मै मुझे मेरा मेरी मेरे हम हमें हमारा हमारी हमारे तुम तू तुम्हें तुम्हारा आपको आपका आपकी आपके वो उसका उसकी उसने उन्होंने मैंने
      इसलिए क्या क्यों क्यूँ कैसे कब कहाँ क्योंकि अब आज यहीं सब हर अगर तभी जी हाँ हां हूँ हूं थीं गई गए गये गयी रही रहता रहते होगा होगी होंगे करो करके करती
      किए देना देने देता देते दी दे ले लिया लेकर लगा लगता जाता जाती जाते जाए आ आया वाला वाली चाहिए सकती बात बार ऐसा ऐसी कोई सिर्फ बस मत नही
      hai hain ho hi ka ki ke ko se mein mai main ne na nahi nhi aur bhi toh ye yeh wo woh kya kyu koi kuch ek ab aap tum tu hum mera meri
      mere tera teri tere apna apne tha thi kar karo raha rahe rahi par pe jo ji bas sab bahut liye gaya hota mujhe
      aaj hoon hun hu yaar yar abhi kab kaise kyun kyon sirf phir fir haan tumhe usko uska uski unka aapka aapki aapko hoga hogi gayi gaye
      agar इतना इतनी इतने जाने जाना आने कभी सारी पूरी पूरे लग कहीं पास दौरान कारण अरे देखकर`,
    laughter: /^(?:हा|ही){2,}$/,
    meaningful: "घर वर्ग",
  },
  id: {
    words: `yg aja aj gak ga gk nggak ngga engga enggak kagak tak tdk sih si kalo klo kl udah udh uda dah sdh blm belom iya ya yah yaa mah lg
      lu lo elu loe gue gw gua ku mu nya deh dong donk kok ko nih ni tuh tu jg tp tpi dgn dg utk buat banget bgt gitu gini gt sm ama emang
      emg krn karna dr dri sy km kmu org jd jdi bs bsa trs terus kan lah loh lho nah wah eh yuk ayo kak ka kayak kaya kek gimana gmn knp
      kenapa apa mau pengen pingin bikin tau sampe bener cuma cuman doang biar pake pakai mulu nanti ntar tadi skrg lagi pas dll dpt dapet
      hrs bkn lbh msh pd dlm sbg tsb spt kpd jgn bilang liat kali amp mas mbak bang ah oh bgtu
      nak nk kau la je ye wae oke cc cont bro beb min abis bru atuh`,
    laughter: /^a?(?=.*w.*w)(?=.*k)[wkao]{4,}$|^(?:xi){2,}$/,
  },
  it: {
    words: `da in su fra essere avere fare fa fatto fatta far dire dice detto dico può puoi posso possono deve devo devi vuole voglio vuoi va
      vado vai andare so sa sai vedere vedo visto stato stata stati stare sembra credo penso me te sé ce ve no sì già mai sempre ancora ora
      adesso oggi ieri poi dopo prima qui qua lì là così quando mentre però quindi allora invece anzi cioè oppure né pure solo proprio
      molto molti molta tanto tanti troppo poco po meno bene tutta tutte ogni altro altra altri altre stesso qualche qualcuno qualcosa
      niente nulla nessuno cosa cose quel quei ciò senza verso sotto fino forse quasi davvero almeno comunque ecco due volta perchè xke
      xché xchè cmq nn ke sn tt qnd via boh beh mah dai eh ciao vabbè
      de tre`,
    laughter: /^(?:ah){2,}a?$/,
    meaningful: "mine",
  },
  ja: {
    words: `今日 明日 昨日 自分 私 僕 俺 君 人 方 事 物 者 時 今 何 的 気 中 前 後 上 下 他 為 様 達 日 年 月 分 度 回 目 感 系 化 性 等 内 間 頃 所 訳
      皆 一 二 三 一番 一人 一緒 一応 本当 全然 全部 絶対 最近 今回 今年 結構 多分 普通 沢山 大丈夫 場合 必要 是非 以上 以外 出来 下さい 御 無
      マジ ホント ホンマ コレ ソレ ココ ヤツ ワイ オレ ボク アレ お前 誰 子 大 際 手 大変 十分 以降 頑張 お疲れ様`,
  },
  ko: {
    words: `진짜 정말 너무 그냥 완전 많이 아주 되게 엄청 좀 잘 더 안 못 다 왜 뭐 거 게 건 걸 수 것 듯 분 때 중 한 할 된 될 난 넌 날 내 니 네 제 걍 또 꼭 참 젤
      넘 이제 지금 오늘 아직 계속 다시 이미 항상 근데 그리고 이런 저런 그런 이렇게 저렇게 그렇게 어떻게 이거 저거 그거 이게 그게 이건 그건 무슨 뭔
      뭘 아니 아닌 아니고 아니라 아님 있음 없음 없이 같은 보고 보면 보니 하다 하는 해도 해라 정도 때문 제발 역시 솔직히 얼마나 모두 우리 다른 대한 위해
      은 는 도 만 요 임 함 음 본 볼 전 후 뿐 줄 데 적 개 번 명 님 씨
      모든 다들 분들 처럼 고 해 말 말이 있어 아닌가 아무 원래 먼저 제일 가장 한번 요즘 제대로 절대 절대로 갑자기 경우 때마다`,
  },
  nl: {
    words: `jij jou jouw jullie mn m'n zn z'n zo'n t n ie ze hen onze heel erg echt even ff gewoon weer nou nee wel eigenlijk misschien
      natuurlijk alleen alle allemaal elke ieder niks niemand nooit waar waarom wanneer welke hebben hebt hadden bent wordt worden zullen
      zouden kun kunt moeten mag willen wilt ga gaat gaan ging doe doet gedaan kom komt komen zeg zegt zeggen zie zien weet denk vind
      maakt maken laat laten staat vandaag gisteren straks net pas toe mee af eerst twee keer beetje hoor hè he oké idd mss gwn wrm
      via tussen sinds tijdens zoals terwijl daarom eens best`,
    meaningful: "been",
  },
  pl: {
    words: `czyli chyba serio właściwie naprawdę trochę bardzo wcale nikt niby akurat ogóle sumie dopiero ciągle nadal potem wczoraj tez sie
      juz moze jesteś jesteśmy będę byłem byłam mieć masz mamy macie miał miała mogę możesz chcę chce chcesz muszę wiem wiesz wie mówi
      mówię robi robić zrobić myślę widzę będziesz mnie mojej mojego swój swoją swoich takiego takich tą tymi czego czym kogo którą
      raz bez ok no oj ej hej btw wgl nwm tbh np itd tzn pls`,
    laughter: /^xd+$/,
  },
  pt: {
    words: `pra pro pras pros tá tô tava tamo vc vcs cê pq tb tbm né aí vou vai vamos vão ia ir acho gente mto mt mta td tds hj agr ficar fica
      fico ficou queria quero quer via mim comigo eh ai ah oi ué ne nao naum nd ngm msm cmg ctg dps qnd qdo oq pfv pf sla vdd blz mds tipo
      cara mano véi aff ta to num dum desse sei ver vi vendo viu falar fala falando falou dá deu dou tô pode posso preciso parece então
      assim tão tanto tudo todo toda todos todas sim só aqui ser sendo tem ter tinha fazer faz pois logo
      vejo visto olha acaba acabei deixa qualquer bora`,
    laughter: /^(?:k{2,}|(?=(?:.*k){2})[kjsa]{4,}|(?:hu[ae]){2,}|(?:rs)+r?|(?=(?:.*h){2})[hsua]{6,})$/,
    meaningful: "apoio conselho obra poder sistema estado trabalho",
  },
  ru: {
    words: `щас сейчас че чё чо вообще ваще просто очень ещё её всё весь вся всем всему этим этих эта эти те тех та такое такие такая таких какие
      какое который которая которые которых свой своих свои своей своим мои моей моё мою твой твоя наш наша наши ваш нам нами вами мной
      тобой ими оно буду будем будут будешь был могу можешь могут хочу хочет хочешь нужно знаю знаешь думаю говорит говорят сказать
      делать сделать стал стало почему зачем сколько столько пока вчера завтра здесь туда сюда снова опять также тд каждый кому кого никто
      что-то нибудь либо ка таки именно вроде типа кстати короче прям точно ладно ок ага ой ох эх ах ну блин спс плиз пожалуйста привет
      один одна два из-за хотя поэтому пусть давай самый самое
      тебе самые сама такого одной моего нужен равно самом деле сих пор наконец немного мало давно скоро`,
    laughter: /^(?:[аб]?(?:х+[аеи]+){2,}х*|(?:ах){2,}|лол|хд+)$/,
  },
  th: {
    words: `นะ ครับ คับ ค่ะ คะ ค่า จ้า จ้ะ จ้าา น้า นะคะ นะครับ มัน คน เอา ใช้ ตัว ละ ล่ะ ตอน ตอนนี้ เหมือน กู มึง ผม ฉัน คุณ เธอ เค้า แก พี่ น้อง อะ อ่ะ ไหม มั้ย มั๊ย
      หรอ เหรอ ป่ะ ปะ สิ ซิ เถอะ หน่อย เนี่ย นี่ นั่น ไง ยังไง ทำไม ไหน ใคร เมื่อไหร่ เท่าไหร่ ไม่มี ไม่ได้ ไม่ใช่ ใช่ แค่ จริง จริงๆ จัง มากๆ บ้าง ค่อย เยอะ พอ เพิ่ง กำลัง
      วันนี้ แบบนี้ อัน ดู บอก รู้ คิด เจอ ว่ะ วะ เว้ย โว้ย เออ อ่า อืม แหละ หละ เนอะ ก้อ ด้วยกัน ที ครั้ง กี่ ได้ที่ ที่จะ อยู่ที่ เลยนะ สามารถ เพียง ทั้งหมด เท่านั้น อื่น
      ต่อไป เดี๋ยว ลอง ช่วย เรื่อง นึง ใส่ ซะ ยิ่ง ตรง ทำ ทำให้ นำ สำหรับ ก็ได้ ไม่ต้อง ไม่รู้ อิอิ ฮ่า ฮือ
      ไร สัก อย่า จน พวก สิ่ง หมด สอง ขนาด นาน เท่า โดน เกิน เอ้ โอ ข้าง เติม พูด`,
  },
  tr: {
    words: `bi bı mi mu misin mısın musun miyim yok var ya yaa yav be ha he hadi işte falan filan bence sanırım galiba gerçekten cidden resmen
      hala hâlâ şimdi bugün dün önce hemen tam zaman böyle öyle şöyle burda orda orada bunlar size bize sana onlara kendine sizde bende
      herşey hiçbirşey bişey bisey birşey neyse niye nedir olmuş olmadan olacak olunca oldum olmuyor etmek et ettim eder yap yapın yapar
      dedi dedim demek diyen der geldi gelen lazım gerek evet hayır tamam tmm lütfen slm mrb merhaba lan la abi bide bile dan den nin nın in
      un ye yı yi te ta deki daki değilim
      tek aynı aracılığıyla ulan herkese içinde bak yoktur`,
    laughter: /^(?:(?:sj|js){2,}[sj]?|[asdfghjkl]*[sdfghjk]{5,}[asdfghjkl]*)$/,
  },
  zh: {
    words: `没有 沒有 现在 現在 真的 不要 这种 這種 时候 時候 今天 昨天 明天 知道 觉得 覺得 自己 什么 什麼 怎么 怎麼 为什么 為什麼 因为 因為 所以 但是
      可是 如果 虽然 雖然 然后 然後 而且 或者 已经 已經 应该 應該 可以 可能 需要 一直 一定 一样 一樣 一起 一切 这样 這樣 那样 那樣 这些 其实 其實 非常 特别
      比较 比較 终于 突然 居然 竟然 到底 只是 大家 别人 東西 东西 事情 感觉 感覺 看到 看见 发现 开始 開始 出来 起来 起來 之后 之前 以后 最后 最近 目前 所有
      任何 其他 如此 如何 关于 关於 通过 进行 表示 作为 成为 由于 甚至 不过 不過 好像 简直 实在 真是 每天 还有 还是 继续 结果 有些 有点 这么 那么 转发 微博`,
  },
};
