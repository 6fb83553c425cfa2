import type { Lexicon } from "./lexicon.ts";

/** The English oaths that speakers of every language borrow. Those with homonyms, such as hell and dick, are left out. */
export const BORROWED: Pick<Lexicon, "words" | "stems"> = {
  words: {
    fuck: "fuck(s|ed|er|ers|ing|in|en) fck fck(ing|in|n) fvck fvcking fuking? fkn dafuq",
    shit: "shitty shitholes?",
    bitch: "bitch(es|s|y) biatch",
    damn: "dammit damnit goddamn",
    bullshit: "",
    asshole: "assholes",
    motherfucker: "motherfuck(ers|ing|a) mothafuck(a|er)",
    cunt: "cunts",
    pussy: "",
    blowjob: "blowjobs",
    wtf: "",
    stfu: "",
    gtfo: "",
    omfg: "",
    lmfao: "",
    nigga: "nigga[sz]",
    nigger: "niggers",
    faggot: "faggots",
  },
  stems: { motherfucker: /motherfuck/, fuck: /fuck/, bullshit: /bullshit/, bitch: /bitch(?!e$)/, shit: /holyshit/ },
};

export const BORROWED_HOMONYMS: Lexicon["homonyms"] = [{ forms: "pussy", unless: "_ (riot|cat)" }];
