import type { Lexicon } from "./lexicon.ts";

const MASCULINE = "(a|u|owi|em|ie|y|i|e|ow|om|ami|ach)?";
const FEMININE = "(a|y|i|ie|o|e|om|ami|ach)";
const ADJECTIVE = "(y|a|e|i|o|ego|ej|emu|ym|ych|ymi)";
const PREFIX = "(?:nie)?(?:do|na|nad|o|ob|od|ode|po|pod|prze|przy|roz|roze|s|u|w|we|wy|z|ze|za|poza|powy|pop)?";

// The stems find the prefixed verbs. Common ones are listed too, so that they are found behind a mask.
export const pl: Lexicon = {
  words: {
    kurwa: `kurw${FEMININE} kurew kurewsk${ADJECTIVE} kurewsk(iego|iej|im|ich) kurwa(mac)? kurva kurfa qrw[ay] qurw[ay] kórwa kurfy krwa kuwa`,
    chuj: `c?huj${MASCULINE} c?hujow${ADJECTIVE} c?huj(nia|ni|ek|ki) chooj`,
    pierdolić: `pierdol(e|i|isz|ic|a|il|ila|cie|enie)? pierdolon${ADJECTIVE} (s|wy|za|na|od|w)pierdal(aj|ac|a|am|ajcie) (s|roz|po|za)pierdol(ic|il|one|ony|ona)
      (ja)?pierdole jprdl jpdl japrdl prdl`,
    jebać: `jeb(ac|ie|e|al|ala|nij|nac|any|ana|ane|ani|anego|anych)? (po|z)jeb(y|a|ie|any|ana|ane|ani)? (wy|prze|za|do|od|na)jeba(c|ne|ny|na|l) jbc jebn(ij|ie|iety|ieta)`,
    zajebisty: `zajebist${ADJECTIVE} zajebiscie`,
    wkurwiać: "wkurw(ia|iac|ic|il|iony|iona|iasz|iam)?",
    gówno: `gown(o|a|ie|em|u|ach|ami) gowien gownian${ADJECTIVE} gowniarz(e|a|u|y|em|om)? gowniar(a|y|o) guwno`,
    dupa: `dup${FEMININE} dup dup(ek|ka|ku|ki|kiem|kow|cia|cie|sko|eczka|ny|na|ne) zadupi(e|u|a)`,
    pizda: `pizd${FEMININE} pizdzie pizd`,
    skurwysyn: `skurwysyn${MASCULINE} skurwiel${MASCULINE} sukinsyn${MASCULINE}`,
    cholera: `choler(y|e|o|ze) cholern${ADJECTIVE} cholernie`,
    srać: `(ze|po|na|wy|o|ob|za|prze|u)?sra(c|m|sz|j|l|la|lo|li|ja|jcie|nie|ny|na|ne|nego|nych) sra srac(z|zka|zki|zke)`,
    suka: "suk(i|o|e|ami|om) sucz",
    dziwka: "dziw(ki|ko|ke|ce|ek|kom|kami|kach)",
    kutas: `kutas${MASCULINE} kutafon${MASCULINE}`,
    cipa: `cip${FEMININE} cip(ka|ki|ke|ce|ko)`,
    fiut: `fiut${MASCULINE} fiucie`,
    ruchać: "(wy|po|za|prze)?rucha(c|l|la|li|m|sz|j|nie|nia|ny|na|ne) rucha",
    pieprzyć: `(s|od|wy|po|roz|o)pieprz(yc|yl|yla|aj|ac|a|ony|ona|one) pieprz(e|ysz|yc|enie) pieprzon${ADJECTIVE}`,
    szmata: "szmat(o|y|e)",
    cycki: "cyck(ow|ami|ach)",
    szczać: "(ze|na|ob|wy)?szcza(c|l|la|ny) szczyny",
    cwel: `cwel${MASCULINE}`,
    pedał: "peda(la|ly|le|low|lom|lem|lami) pedalsk(i|a|ie) ciot(a|y|o|om|ami)",
    czarnuch: `czarnuch${MASCULINE} ciapa(ty|ci|tych|tego|tym)`,
  },
  phrases: {},
  stems: {
    skurwysyn: /skurwysy|skurwiel/,
    wkurwiać: /wkurw/,
    kurwa: /kurw(?!atur)|kurew|qu?rw/,
    zajebisty: /zajebis/,
    pierdolić: /pierd[oa]l|pierdziel/,
    jebać: new RegExp(`^${PREFIX}jeb(?!el$|sen)|jeba[cnl]|jebis|jebn[aei]|[ao]jeb(?:y|ow|em|ie)?$`),
    // Verbs such as "słuchuje" and "wymachuje" have the same letters inside.
    chuj: /^(?:ni|o|od|po|do|w|wy|przy|za|z)?chuj|^(?:ni|o|w)?huj/,
    pizda: /pizd|pizgn/,
    gówno: /^(?:za|u)?gown[aoi]/,
    dupa: /^dup(?:ol|ow|ocz|cz)/,
  },
  homonyms: [
    {
      forms: "cholera choler(y|e|ze)",
      unless: "(epidemi|szczepi|ognisk|przypadk|zachorowa|chor|zmar|tyfus)\\w* .*_, _ .*(epidemi|tyfus)\\w*",
    },
    {
      forms: "suk(a|i|e|ami|om)",
      unless:
        "(pies|psa|psy|psow|szczeni\\w+|rasy|owczar\\w+|schronisk\\w+) .*_, _ .*(pies|psa|szczeni\\w+|rasy|owczar\\w+|urodzila)",
    },
    { forms: "szmat(a|y|e)", only: "(ty|ta|glupia|jestes|zwykla|wy|te) _" },
    {
      forms: "pedal peda(la|ly|le|low|lom|lem|lami)",
      only: "(ty|ten|jestes|to|wy|te|tych|jeban\\w+|pierdolon\\w+|glupi) _",
      unless: "_ (gazu|hamulca|sprzegla|w|od|do|rowerow\\w+)",
    },
    { forms: "pieprze", unless: "(w|o|czarnym|i) _" },
    { forms: "jeb", isAlsoName: true },
  ],
  lookalikes: "osram",
};
