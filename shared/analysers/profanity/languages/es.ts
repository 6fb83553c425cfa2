import type { Lexicon } from "./lexicon.ts";

const AR =
  "(a|as|an|o|e|es|en|amos|ais|eis|emos|aste|aron|aba|abas|aban|ando|ar|are|ara|aras|aran|aria|arian|ao|aos|ad)";
const ADO = "ad[ao]s?";
const WITH_PRONOUN = "(ar|ando|a|e|en)(me|te|se|le|les|la|lo|las|los|nos|mela|tela|sela)";
const YOU_ARE =
  "eres|sos|es|son|sois|soy|ser|seas|pedazo de|cacho|menud[ao]s?|vaya|maldit[ao]s?|put[ao]s?|pinches?|muy|tan";

export const es: Lexicon = {
  words: {
    mierda: `mierdas mierd(er[ao]|os[ao]|ita|illa|ecilla|on|aza|ero)s? mierd mrd mrda mierdad mielda mierrda miarda
      (come|pica)mierdas? enmierd${AR}`,
    puta: `put[ao]s? put(it|ill|az|on|ac)[ao]s? puton(es)? putisim[ao]s? (re|requete|recontra)put(a|o|isima|isimo)s? putamente
      putadas? pute(ar|a|an|o|ando|ado|ada|adas|ados|aron|arme|arte|arlo) puter(o|os|io|ia|ias) puti(club|za|zas|s) puti putx putxs pvt[ao]s? pt[ao] putamadre`,
    joder: `jod(e|es|en|o|a|as|an|ais|eis|emos|amos|i|io|iste|ieron|ia|ian|iendo|era|eran|eria|iera|ed|et|ete|anse|ase|eos)
      jodid([ao]s?|amente|isim[ao]s?) jodi[ao]s jod(er|iendo)(me|te|se|le|les|la|lo|nos|os) jodeme jodel joer jder jdr`,
    coño: "coños coñ(azo|azos|ito|itos) koño conio coñ[ao]e?madre",
    cojones:
      "cojon cojonud([ao]s?|amente) cojonazos kojones cojone (a|des)cojon(a|as|an|o|e|ar|arse|arme|ado|ada|ados|ao|ando|ante|antes) tocacojones",
    cabrón: "cabron(a|as|es|azo|azos|ada|adas|cete|cito|cita) kabron(a|es)? cbron encabron(a|an|ar|ado|ada|ados|o)",
    culo: "culos cul(azo|ito|on|ona|ones|onas|ete)s? kulo (lame|chupa|cara|tonto|tontol)culos? ojetes?",
    cagar: `cag${AR} cag${ADO} cag${WITH_PRONOUN} cagu(e|es|en|eis|emos|ense|ete|etas?) cag(on|ona|ones|onas|alera|adera|aos)
      kag(o|ar|ada|ue|ado) mecago(en)? mecaguen cagoen culicagad[ao]s?`,
    pendejo:
      "pendej[ao]s? pendej(ada|ez|it[ao]|az[ao]|ete|on)s? pendejeces pendej(ear|eando|ea|x|xs) pndj[ao]s? pndej[ao]s? apendej(a|ar|ado|ada)",
    gilipollas:
      "[gj]ili(polla|poya)s? [gj]ilipo(ll|y)(ez|eces|ezes) gilipoll(on|ismo) agilipoll(ado|ada|ados|ao) soplapollas",
    polla: "pollas poll(on|ones|azo|azos) poyas? (chupa|come|cara)pollas?",
    verga: "vergas verg(azo|azos|uiza|ota|on|uero) vrg vrga berga (vale|care|cara|mama)vergas? alv alaverga",
    carajo: "carajos karajo carajaso carajazo",
    hostia: "h?ostias? h?ostia(zo|zos) h?ostion h?ostiar",
    chingar: `ching${AR} ching${ADO} ching${WITH_PRONOUN} chingu(e|es|en|ense) ching(on|ona|ones|onas|adera|aderas|azo|azos|os|aderita) chngd`,
    follar: `foll${AR} foll${ADO} foll${WITH_PRONOUN} foll(ador|adora|able|amig[ao])s? malfollad[ao]s?`,
    pinche: "pinches pinchis?",
    "hijo de puta": `h?ij[ao]s?(de|e|d|dela)?put(a|as|ez|ismo) h?ijue(puta|madre)s? juep(uta|ucha)s? hdp hdps hdpt hdpm hdlgp hdspm hdsptm hdtpm
      hp hpta hptas jo(de)?putas?`,
    "concha de tu madre":
      "concha(de)?(tu|su)ma(dre|re)s? conche(tu|su)ma(dre|re)s? ctm ctmr ctmre csm csmr lcdtm lcdll lpm lpmqlp lptm ptm ptmr ptmre",
    concha: "conchud[ao]s?",
    chucha: "chuchas",
    zorra: "zorras zorr(on|ones|ona|ita|itas|upia)",
    perra: "perras",
    maldito: "maldit[ao]s?",
    puñeta: "puñetas puñeter([ao]s?|amente)",
    capullo: "capull[ao]s?",
    mamón:
      "mam(on|ona|ones|onas|onazo|onada|onadas|ada|adas) mames mamen mamam?ela mamarl[ao] mama(huevo|guevo|webo|guebo|bicho)s? mmg mmgv mmgvo nomames",
    chuparla: "chupa(mela|la|lo|melo|rla|rmela|rsela) chupen(la|mela)",
    huevos:
      "huevo [gw]uevos webos wevos (hue|gue|we)[bv]on(a|es|as|ada|adas)? weon(a|es|as)? (a|ah)(we|ue)ona(o|do|da)s? hueon(a|es)? hue[bv]adas?",
    culero: "culer[ao]s? culi(ao|aos|a|ado|ada|ados|ar|ando) cule(ar|ado|ada|ando|ao) qli(ao|aos|a) ql qlo",
    boludo: "bolud[ao]s? bolude(z|ces) pelotud[ao]s? pelotude(z|ces)",
    pedo: "",
    cojudo: "cojud[ao]s? cojude(z|ces)",
    pinga: "pingas comepingas? singa(o|os|do|dos)",
    garchar: "garch(a|as|o|an|ando|ado|ada)",
    sorete: "soretes",
    orto: "ortos",
    pija: "pijas porongas? chupapijas?",
    tetas: "teta tet(ona|ota|aza)s?",
    paja: "pajas pajer[ao]s? pajiller[ao]s? paje(arse|arme|arte|ando)",
    chocho: "chochos chochitos?",
    mear: "mea(rse|rme|rte|ndo|da|das) meo",
    malparido: "malparid[ao]s? malnacid[ao]s? gonorreas?",
    bastardo: "bastard[ao]s?",
    ramera: "rameras furcias?",
    maricón: "mari[ck]on(a|as|es|azo|azos|ada|adas|cito|eria)? mari[ck]as? maric[ou]s? marik[ao]s? jotos? trolos?",
    bollera: "bolleras",
    travelo: "travelos",
    subnormal: "subnormales subnormalidad mongol[ao]s? mogolic[ao]s?",
    sudaca: "sudacas",
    negrata: "negratas",
  },
  phrases: {
    "hijo de puta":
      "h?ij[aoe]s? (de|d) puta, hij[ao]s? de (la|mil|tu|su|una) puta, hij[ao]s? de la (gran|grandisima) puta, hij[ao]s? de perra",
    "concha de tu madre": "concha (de|e) (tu|su) (madre|hermana|vieja), concha (tu|su) (madre|mare), concha de la lora",
  },
  stems: {
    "hijo de puta": /hij[ao]s?de(?:la(?:gran)?)?puta/,
    mierda: /mierda/,
    gilipollas: /gilipoll/,
    pendejo: /pendej[ao]/,
    cojones: /cojones/,
    chingar: /chinga(?:tu|su|da)/,
    puta: /(?<!dis|com|im|di|re)put(?:amadre|avida|oamo|aama)/,
    carajo: /[ae]lcarajo/,
  },
  homonyms: [
    {
      forms: "concha",
      only: "(la|tu|su|esa) _ (%|tuya|bien|de (mi|dios))",
      unless: "(playa|bahia|garcia|paseo) de la _",
    },
    {
      forms: "huevos",
      only: "(mis|tus) _, los _ de (una vez|decir), (que|como) _, (hasta|hinch\\w+|romp\\w+|toca\\w*|sud\\w+|por|de) (los|mis) _, (tiene|tienes|tener|tienen|hay|manda|echale|que) _ (%|de|a|para|que), con dos _",
      unless: "(con|compr\\w+|bat\\w+|precio de|poner|pone) (los|sus) _",
    },
    { forms: "pedo", only: "(que|q|al|ni|en|del|sin|hay) _" },
    { forms: "huevo", only: "(importa|importan|cuesta|costo|mola|vale|duele|quiero|chupa) un _, a _ %" },
    { forms: "pajas?", only: "(hac\\w+|hag\\w+|hiz\\w+|hice) (una |unas |la )?_" },
    { forms: "pijas?", only: "(chup\\w+|com\\w+) (la|una) _, (mi|tu) _" },
    {
      forms: "perras?",
      only: `(${YOU_ARE}|una|esa|estupida|sucia|bien|por|la muy) _, % _ %, _ (vida|madre|envidiosa|asquerosa)`,
      unless: "_ (de raza|perdida|en adopcion|abandonada|embarazada)",
    },
    { forms: "zorras?", unless: "la _ y (el|las|la), _ (artica|roja|del desierto)" },
    {
      forms: "capull[ao]s?",
      unless:
        "_ de (rosa|seda|flor)\\w*, (flor\\w*|rosas?|mariposas?|orugas?|seda) .*_, _ .*(flor\\w*|rosas?|mariposas?)",
    },
    { forms: "h?ostias?", unless: "_ (consagrada|sagrada)s?, (misa|comunion|cura|sacerdote|consagr\\w+|sagrada) .*_" },
    { forms: "pinches?", unless: "_ de cocina, (de|un) _ %, _ (aqui|en)" },
    { forms: "pollas?", unless: "_ (mundialista|de agua|del mundial|chilena|records)" },
    { forms: "gonorreas?", only: "(que|mucha|esa|severa|eres una|es una) _, % _ %" },
    { forms: "mongol[ao]s?", only: `(${YOU_ARE}) _, % _ %` },
    {
      forms: "maldit[ao]s?",
      unless: "_ (bastardos|nerea|vecindad|hemeroteca), (poetas?|casa|ciudad|pueblo|esta|estan) _",
      isAlsoName: true,
    },
    { forms: "hp", only: "(ese|este|esos|estos|esa|mucho|malparido|tan|gran) _" },
    { forms: "mamen", only: "no _" },
    { forms: "meo", only: "me _" },
    { forms: "teta", unless: "(dar|da|dando|doy|tomar|toma|de) (la )?_" },
    { forms: "jodas?", unless: "(de|la|una|en|es|era|pura) _" },
    { forms: "chochos?", only: "(el|mi|tu|su|del) _" },
    { forms: "chuchas? vergas? marica rameras? bastard[ao]s? poyas? berga orto pt[ao] ctm csm", isAlsoName: true },
    { forms: "berga", only: "(la|vale|que|una) _" },
    { forms: "pt[ao]", only: "_ (madre+|vida|mierda|amo), (la|de|que) _ %" },
    { forms: "ql", unless: "% _" },
  ],
  lookalikes: "cono conos conito conitos kono cage cages",
};
