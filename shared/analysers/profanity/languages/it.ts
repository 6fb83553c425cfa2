import type { Lexicon } from "./lexicon.ts";

const ARE = "(a|o|i|are|ano|iamo|ate|ato|ata|ati|ava|avo|avano|ando|ero|era|erei|erebbe|ar)";
const WITH_PRONOUN = "(ar|a|ando|ate)(mi|ti|si|ci|vi|lo|la|li|le)";
const YOU_ARE =
  "sei|siete|e|sono|che|brutt[aoie]|quest[aoie]|quell[aoie]|quel|quei|sto|sta|sti|lurid[aoie]|pezzo di|gran|grandissim[aoie]";

export const it: Lexicon = {
  words: {
    cazzo: `[ck]azz[oi] cazz ca(xx|22)([oi]|at[ae]) cazzus? azzo czz?o cazz(at|ar|on|ett|ut|acci)[aeio] incazz${ARE} incazz${WITH_PRONOUN} incazz(atura|ature|oso|osa|atissim[aoie])
      scazz(o|i|ato|ata|are) cazzeggi(o|are|ando|a) (sti|che|e|un|col|grazieal)cazz[oi] fancazzist[aie]`,
    merda: "merde merd(os[aoie]|accia|acce|ata|ate|ina|ine|aio|one) mmerda mmerde smerd(a|are|ato|ata|ati)",
    vaffanculo:
      "(va|vaf|af|a|ma|mavaf)?f?ancul[ou] vaffanc vaffa fankulo vaffankulo vfc vafammocca? sfancul(are|ato|ata|a)",
    culo: `culi cul(one|ona|etto|ata|accio) kulo incul${ARE} incul${WITH_PRONOUN} (lecca|para|rottin)cul[oiae] paracul(ata|ate|ismo) percul(are|a|ato|ando)`,
    stronzo: "stronz[aoie]? stronz(at|ett|on|acci|issim)[aeio] strunz[oa]?",
    coglione:
      "coglion[aeio]? coglion(at|azz|cell)[aeio] coglioneri[ae] (rin|s)coglion(it|at)[aeio] rincoglion(ire|isce|imento) rompicoglioni cojon[ie]",
    minchia: "min(ch|k)i[ae] min(ch|k)i(at|on)[aeio] bimb[aoie]min(ch|k)ia",
    puttana:
      "puttane puttan(at|ell|on|ier)[aeio] sputtan(a|are|ato|ata|ati|ano|ando|amento|arsi) mignott[ae] mignottone bagasci[ae] baldracc(a|he) zoccol[ae]",
    troia: "troie troi(ett|on|at)[aeio] troiaio",
    fottere:
      "fott(e|o|i|ono|iamo|ete|eva|endo|iti|etevi|ersene|ermi|erti|ersi|erci|a|ano) fottut([aeio]|amente|issim[aeio]) strafott(e|o|ere|ut[aeio])",
    cagare: `ca[gc]${ARE} ca[gc]${WITH_PRONOUN} cagh(i|iamo|ero|era|erei) cag(one|ona|oni|asotto|acazzi|acazzo)`,
    figa: "fighe fica fiche",
    palle: "rompipalle rompiballe",
    bastardo: "bastard[aeio] bastardat[ae]",
    scopare: "scop(ata|ate|ato|ano|iamo|arti|armi|arla|arlo|arsi|ami|ando|erei) trombare trombat[ae]",
    pompino: "pompin[io] pompinar[aeio] bocchinar[aeio]",
    sega: "seghe segaiol[oi]",
    sborra: "sborr(are|ata|ate|o|ato)",
    tette: "tetta tetton[ae]",
    pisciare: "pisci(o|a|ano|ato|ata|ate|ando|arsi|armi)",
    fregna: "fregne fregnacc(ia|e)",
    pirla: "pirlone pirlat[ae]",
    cornuto: "cornut[aeio]",
    "porco dio": "porc[ao]d?dio dio(cane|porco|boia|merda|bestia|can) porcamadonna",
    "figlio di puttana": "figli[aoe]?diputtana",
    mortacci: "limortacci mortaccitua",
    dannazione: "",
    frocio: "froci[aeo]? frocett[io] ric?chion[ei] culatton[ei] finocchio? checc(a|he)",
    negro: "negr[aeio] negrett[aeio]",
    terrone: "terron[aei]",
    mongoloide: "mongoloidi ritardat[aeio]",
  },
  phrases: {
    "porco dio": "porc[ao] (dio|madonna|giuda|cristo), dio (cane|porco|boia|bestia|can|maiale)",
    "figlio di puttana": "figli[aoe]? di (puttana|troia)",
    vaffanculo: "(vai|andate|va|andare) a fare in culo, fan culo",
  },
  stems: {
    vaffanculo: /fanculo/,
    // A cazzotto is a punch, and Scazzi a surname.
    cazzo: /(?<!s)cazz(?:o(?!tt|l)|i$|at[ae])/,
    merda: /merd[ae]$|dimerda|^merda/,
    stronzo: /stronz(?!io)[aeio]/,
    coglione: /(?<!ac|rac|ri|s)coglion[ei]/,
    puttana: /puttan[ae](?!sc)/,
    "porco dio": /porcod?dio/,
  },
  homonyms: [
    {
      forms: "palle",
      only: "(che|due|di|le|sulle|dalle|senza|mie|ste) _, _ piene",
      unless: "_ (di|da|gol|break|perse|inattive)",
    },
    {
      forms: "sega seghe",
      only: "(una|mezza|mezze|fa\\w* (le|delle|una)) _, _ mentali",
      unless: "_ (elettrica|circolare|a), con una _",
    },
    { forms: "troia", unless: "(cavallo|guerra|elena|citta|assedio|mura|caduta) di _", isAlsoName: true },
    { forms: "scopare scop(ato|ano|iamo|ando|ate)", unless: "_ (\\w+ )?(pavimento|terra|cortile|foglie|casa)" },
    { forms: "finocchio?", only: "(sei un|brutto|quel|sporco|frocio e) _" },
    { forms: "ritardat[aeio]", only: "(sei|siete|un|una|dei|che|brutt[aoie]|quest[aoie]|sti) _, _ mental[ei]" },
    { forms: "zoccol[ae] checca negr[aeio] pirla fica bastardi", isAlsoName: true },
    { forms: "fiche", only: `(${YOU_ARE}|belle) _` },
    { forms: "cac[aoi] cacano", only: "(si|ti|mi|ci|lo|la|vi|se|li) _" },
    { forms: "dannazione", only: "% _ %" },
  ],
  lookalikes: "stronzio cacao",
};
