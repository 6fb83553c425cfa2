import { wordsOf } from "../../text/english.ts";
import type { Lexicon } from "./lexicon.ts";

/** What a disease is put before, as a curse. The disease alone, and words such as "kankeronderzoek", are innocent. */
const CURSED =
  wordsOf(`lijd?ers? leiers? hoer hoeren wijf wijven zooi bende herrie weer mongool mongolen kind joch jong homos?
  hond honden ding dom domme lelijke? hard veel moe koud heet saai vet lekker duur irritant druk slecht eind volk land school
  moeder junk sukkel gek`).join("|");
const CURSES = "(vuile|vieze|stomme|domme|jij|wat een|krijg de|krijg toch de|krijg nou de)";

export const nl: Lexicon = {
  words: {
    kut: "kutten kutte kutje kutjes kutter kutst kutste kuttig kuttige kutzooi gekut",
    godverdomme: `(god|got|chod|gods)(ver|fer|ve|vr)?(domme|domd|domde|dome|damme) godver godverdegodver gvd gvdme godsamme godskolere
      godmiljaar nondeju godverdju gotver`,
    verdomme: "verdomd verdomde verdome",
    klote: "kloten klooien kloterig kloterige kloterij gekloot verkloot verklote verkloten kloot",
    klootzak: "klootzakken klootzakjes? klojos? klootviool",
    lul: "lullen lult lulde gelul geluld lulletjes? lulhannes lulkoek lulverhaal",
    kanker: "kkr kk kenker kankeren kankert gekanker opkankeren",
    tering: "",
    tyfus: "tiefus tyfes tiefes optyfen optiefen",
    klere: "kolere pleuris pleures oppleuren",
    neuken: "neuk neukt neukte neukten geneukt neuker neukers verneukt verneuken",
    hoer: "hoeren hoertjes? hoerig hoerige hoerenzoon hoerenjong",
    schijt: "schijten gescheten schijter schijterds? bescheten",
    stront: "",
    ouwehoeren: "ouwehoer(t|de|en)? geouwehoer",
    zeiken: "zeik zeikt zeikte gezeik gezeken zeikerds? zeikers? afzeiken afgezeken",
    reet: "rete",
    kak: "kakken kakt gekakt",
    pissen: "pis pist pissig pissige gepist",
    slet: "sletten sletjes? sletterig sloeries?",
    eikel: "eikels",
    teef: "teven",
    rukker: "rukkers",
    trut: "trutten trutjes?",
    pik: "pikken",
    tieten: "tiet tietjes",
    oprotten: "opgerot opflikkeren opsodemieteren oplazeren",
    "hou je bek": "",
    fuck: "fok fokking fokkin focking fakking facking",
    flikker: "flikkers",
    mongool: "mongolen mongooltjes?",
    neger: "negers negerin nikkers? roetmop",
    geitenneuker: "geitenneukers",
    spleetoog: "spleetogen",
  },
  phrases: {
    oprotten:
      "(rot|flikker|sodemieter|lazer|pleur|tief|tyf) op, (rot|flikker|sodemieter|lazer|pleur|tief|tyf) (toch|maar|eens|lekker|gewoon) op",
    "hou je bek": "houd? (je|jullie) (bek|muil|smoel), (bek|muil) (houden|dicht)",
  },
  stems: {
    godverdomme: /godverd[aeo]/,
    klootzak: /klootzak/,
    // Not Kutaisi, Kutcher or Orkut.
    kut: /^kut(?!ais|cher|tner|lu|na|a$)[a-z]{3}|(?<!or|a)kut$/,
    klote: /^klote[a-z]{3}/,
    kanker: new RegExp(`^(?:kanker|kkr?)(?:${CURSED})$`),
    tering: new RegExp(`^tering(?:${CURSED})$`),
    tyfus: new RegExp(`^t(?:y|ie)fus(?:${CURSED})$`),
    klere: new RegExp(`^(?:klere|kolere|pleuris|pokken?|takke)(?:${CURSED})$`),
    neuken: /neuk(?:er|ers|en|t)$|^neuk(?!oll|oel|irch)/,
    hoer: /^hoeren(?!d)|(?:aandachts?|media|kut|stoep|straat)hoer/,
    schijt: /schijt/,
    stront: /^stront(?!i)|stront$/,
    zeiken: /^zeik|zeikers?$|gezeik/,
    lul: /(?:droog|hard|boeren|honden|paarden|ouwe|slappe|drop)lul(?:len)?$/,
    reet: /^rete(?:goed|gaaf|strak|leuk|spannend|druk|saai|koud|cool|slecht|duur)/,
  },
  homonyms: [
    {
      forms: "kanker klere",
      only: `${CURSES} _, _ (${CURSED}|op), (me|je|zich) de _`,
      unless: "_ (weer terug|op (de|het|een|jonge)), (aan|met|tegen|van|heeft|had|door|bij) _",
    },
    {
      forms: "tering tyfus pleuris",
      unless: "_ naar de nering, (aan|met|tegen|van|door|bij|en) _, _ (en|uitbraak|epidemie|vaccin\\w*)",
    },
    { forms: "teef teven", only: `(${CURSES}|die|kanker|kut) _, % _ %` },
    { forms: "kk", only: `_ (${CURSED})` },
    { forms: "pik pikken", only: "(mijn|m'n|mn|zijn|z'n|zn|grote|dikke|harde|kleine|stijve|een|jouw) _" },
    {
      forms: "eikels?",
      unless: "(eik|eiken|eekhoorns?|bos|herfst|kastanjes|boom) .*_, _ .*(eik|eekhoorns?|bos|kastanjes|rapen|zoeken)",
    },
    { forms: "fok", only: "(de|the|wat de|wtf|oh|o) _ %, % _ (%|it|you|jou|dit|off|die)" },
    { forms: "flikker", unless: "(ik|geen) _" },
    { forms: "mongolen", unless: "de _" },
    { forms: "kloot kloten slet pis tiet rete", isAlsoName: true },
  ],
  lookalikes: "",
};
