import type { Lexicon } from "./lexicon.ts";

const ADJECTIVE = "(e|er|es|en|em|ste|ster|stes|sten)?";
const VERB = "(e|en|st|t|te|ten|test)";
const YOU_ARE =
  "du|ihr|so ein|so eine|diese[rnms]?|dumme[rns]?|blode[rns]?|alte[rns]?|kleine[rns]?|fette[rns]?|elende[rns]?|miese[rns]?|faule[rns]?|dreckige[rns]?";

export const de: Lexicon = {
  words: {
    scheiße: `scheiss scheis scheise scheiss(en|t|er|erei) sheiss?e? scheize schaiss?e beschissen${ADJECTIVE} (ge|ver|ange)schissen${ADJECTIVE}
      schiss bescheiss(en|t|e) anschiss beschiss`,
    arsch: `arsche arschen aerschen? arsches verarsch${VERB}? verarschung oasch`,
    ficken: `fick${VERB}? gefickt${ADJECTIVE} verfickt${ADJECTIVE} fi(k|kk)(en|t|e)? ficker fickerei`,
    arschloch: "arschl(o|oe)ch(er|ern|s)? aloch oaschloch",
    verdammt: `verdammt${ADJECTIVE} verdamt${ADJECTIVE} verflucht${ADJECTIVE} gottverdammt${ADJECTIVE}`,
    kacke: `kack${VERB}? (ge|ver|be|ange)kackt${ADJECTIVE} (ver|ab|an)kack(en|t|e|st) kacker`,
    hurensohn: "hurens(o|oe)hne?n? hurenson huso husos hurentochter hurenkind(er)?",
    hure: "huren",
    fotze: "[fv]otzen?",
    wichser: `wi(chs|x|xx|cks)er(n|in|s)? wi(chs|x|xx)${VERB} gewichst`,
    schlampe: "schlampen",
    nutte: "nutten nuttig(e|er|en)?",
    pissen: `piss${VERB}? pisser (ver|an)piss${VERB}? (ange|ge|be)pisst${ADJECTIVE}`,
    kotzen: `kotz${VERB}? (an|aus)kotz(en|t) (ge|ange)kotzt kotzbrocken`,
    fresse: "",
    titten: "titte",
    schwanz: "schw(a|ae)nze schwanzlutschern?",
    muschi: "muschis möse mösen moese",
    bumsen: "bumst gebumst",
    mist: "mist(stuck|stueck|kerl|vieh|sau)(e|er)?",
    drecksau: "drecks?(sau|saue|saeue|schwein|schweine|kerl|kerle|pack|stuck|stueck|sack|vieh) drecks",
    sau: "",
    hölle: "hoelle",
    teufel: "",
    bastard: "bastarden? bastards",
    missgeburt: "miss?geburt(en)?",
    spast: "spast(i|is|en|ies) (voll)?spack(o|os|en) vollspast(en)? mongos?",
    schwuchtel: "schwuchteln",
    neger: "negern negerin(nen)? nigger",
    kanake: "kana(k|ck)en?",
  },
  phrases: { fresse: "halts? maul, halt (dein|das|doch dein|einfach dein|einfach das) maul, haltet (das|euer) maul" },
  stems: {
    arschloch: /arschl(?:o|oe)ch/,
    hurensohn: /hurens(?:o|oe)hn/,
    // Not Kirscheis and the like, where "sch" ends one part and "Eis" starts the next.
    scheiße: /(?<!flei|fi|fri|kir|ti)scheiss|^scheis[^t]|schissen/,
    // Not Marsch, Barsch, harsch or Warschau, nor where "ar" ends one part and "sch" starts the next, as in Haarschnitt.
    arsch: /^arsch(?!in|ak)|..[^mbhw]arsch(?:e|es|en)?$|verarsch|^(?:voll|leckmich)?amarsch$|lahmarsch/,
    ficken: /^(?:ab|durch|rum|ge|ver)?fick(?!le|t?ion)|(?<!tra|gra|f)fick(?:er|erin|ern|en|t)$|verfickt|fickdich/,
    kacke: /^(?:ver|be|ab)?kack|kack(?:e|er|en|t)$/,
    fotze: /[fv]otze|foe?tzchen/,
    wichser: /wi(?:chs|xx?)er|^wichs(?!e$)/,
    schlampe: /schlampen?$|^schlampen(?!d)/,
    nutte: /^nutten|(?<!mi)nutten?$/,
    hure: /^huren|(?:medien|system|nazi|drecks|aufmerksamkeits)huren?$/,
    pissen: /^piss(?!oir|arro)|pisser$|verpiss/,
    titten: /^titten|(?<!s)titten$/,
    schwuchtel: /schwuchtel/,
    neger: /^neger(?!lein)|(?:halb|quoten|busch)neger/,
    drecksau: /^drecks(?!chleuder|pritz|chicht|pur|arbeit)/,
  },
  homonyms: [
    {
      forms: "hölle hoelle teufel",
      only: "(was|wer|wie|wo|warum|wieso|fahr\\w*|scher dich) zu[mr] _, zu[mr] _ (mit|nochmal)",
    },
    { forms: "fresse", unless: "ich _, _ (ich|einen besen)" },
    {
      forms: "schwanz schw(a|ae)nze",
      only: "(mein|dein|lutsch|grosse|harte|geile|dicke|steife)\\w* _, _ (lutsch|blas)\\w+",
    },
    { forms: "sau", only: `(${YOU_ARE}|geile|arme|keine|linke|aller) _` },
    { forms: "mist", unless: "(auf dem|auf den|\\w+em) _ (gewachsen|kraht), kleinvieh .*_" },
    { forms: "verdammt verflucht", unless: "(dazu|zum \\w+|zur \\w+|ist|sind|wurde|wird) _ (%|zu|sein)" },
    { forms: "schiss", unless: "_ (vor|haben), (hab|habe|hat|haben|hatte|hast) (\\w+ )?_" },
    { forms: "muschi", unless: "(katze|kater) _" },
    { forms: "mongos?", unless: "_ (% )?db" },
  ],
  // FCK is a football club.
  lookalikes: "mose fck fikt fike",
};
