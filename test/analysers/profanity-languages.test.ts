import { describe, expect, test } from "vitest";
import { LEXICONS } from "../../shared/analysers/profanity/by-language.ts";
import { expand } from "../../shared/analysers/profanity/languages/lexicon.ts";
import { TextAnalyser } from "../../shared/analysers/text/analyser.ts";

const standard = new TextAnalyser();
const swears = (lang, text, analyser = standard) => analyser.analyse(text, lang).swear_words;

test.each([
  ["es", "¡Joder, qué MIERDA de tren! Son unos cabrones", ["joder", "mierda", "cabrón"]],
  [
    "es",
    "putaaaa m1erda, p*ta vida, p.u.t.a, m***** hdp",
    ["puta", "mierda", "puta", "puta", "mierda", "hijo de puta"],
  ],
  ["es", "hijos de la gran puta, la concha de tu madre", ["hijo de puta", "concha de tu madre"]],
  ["es", "estoy hasta los huevos #LunesDeMierda wtf", ["huevos", "mierda", "wtf"]],
  ["pt", "pqp, que ônibus do caralhooo, foda-se", ["puta que pariu", "caralho", "foder"]],
  ["pt", "vai tomar no cú, filha da puta, tô fudido", ["tomar no cu", "filho da puta", "foder"]],
  ["fr", "Ptn ce bus m'emmerde, bande d'encules", ["putain", "merde", "enculé"]],
  ["fr", "je m’en fous, t'es trop con, ta gueule", ["foutre", "con", "ta gueule"]],
  ["de", "Scheißwetter, so eine Scheisse, ihr Arschlöcher", ["scheiße", "scheiße", "arschloch"]],
  ["de", "Sch*ißbahn, total abgefuckt, Volksverarschung, du dumme Sau", ["scheiße", "fuck", "arsch", "sau"]],
  ["it", "che palle, 'sto stronzo mi fa incazzare, vaffanculooo", ["palle", "stronzo", "cazzo", "vaffanculo"]],
  ["it", "l'ha inculato, porco dio, c***o", ["culo", "porco dio", "cazzo"]],
  ["nl", "Gvd wat een kutweer, die klootzakken met hun teringzooi", ["godverdomme", "kut", "klootzak", "tering"]],
  ["nl", "rot op kankerlijer, krijg de tyfus", ["oprotten", "kanker", "tyfus"]],
  ["pl", "Kurwa, znowu się rozpierdoliło, co za gowno", ["kurwa", "pierdolić", "gówno"]],
  ["pl", "przejebane, chujowy dzień, k**wa, wkurwiłem się", ["jebać", "chuj", "kurwa", "wkurwiać"]],
])("%s: counts %j under plain forms", (lang, text, expected) => {
  expect(swears(lang, text)).toEqual(expected);
});

test.each([
  ["es", "Un cono de helado con Concha, huevos fritos y mi perra. La disputa del diputado por la computadora"],
  ["es", "El pinche de cocina vio un capullo de rosa en la paja. Negro, bite, pute, hell, todxs"],
  ["pt", "Nesse fds não rola, que cara de pau. O cágado puxa a porta arrombada, e ele pede mofo"],
  ["fr", "Un baiser de fou, en retard sous la douche, pour baisser la pédale. Ma chatte dort, dit Vladimir Putin"],
  [
    "de",
    "Hell und dick: der Marsch nach Warschau, ein Barsch, Haarschnitt, Kirscheis, FCK, ein Shitstorm, Lehrer*innen",
  ],
  ["de", "Der Hund wedelt mit dem Schwanz, die Sau frisst, und Mose fährt zum Damm"],
  [
    "it",
    "Il cavallo di Troia, un cazzotto, spaghetti alla puttanesca, finocchi, palle da tennis, cacao. Ho un cane con me",
  ],
  [
    "nl",
    "Hoe gaat het kankeronderzoek? Hij heeft kanker. Een investering in de keuken, ik pik dat niet, eikels in het bos",
  ],
  ["pl", "Podsłuchuje i wymachuje, głównie pedał gazu. Epidemia cholery, sukces, ciotka, pieprz i ruch"],
])("%s: finds none in %j", (lang, text) => {
  expect(swears(lang, text)).toEqual([]);
});

test("a word counts only in its own language", () => {
  expect(["en", "es", "it", "fr"].map((lang) => swears(lang, "con bite pute"))).toEqual([
    [],
    [],
    [],
    ["con", "bite", "pute"],
  ]);
});

test("a foreign sentence that is tagged English raises no English alarm", () => {
  for (const text of ["ik weet niet hoe het met je gaat", "es ist schon hell und ich bin dick", "le bus est en retard"])
    expect(swears("en", text)).toEqual([]);
  expect(swears("en", "what the hell is la la land, you dick")).toEqual(["hell", "dick"]);
});

test("swear words are no topics, and an excused word is one", () => {
  expect(standard.analyse("tren mierda, huevos", "es").topics).toEqual(["tren", "huevos"]);
  expect(standard.explainSwears("m*erda, huevos", "es")).toEqual([
    { text: "m*erda", word: "mierda", spelling: "masked" },
    { text: "huevos", word: "huevos", spelling: "listed", excuse: "its everyday sense" },
  ]);
});

test.each(Object.entries(LEXICONS))(
  "%s: every pattern is well formed, and every rule is for a listed word",
  (lang, lexicon) => {
    const forms = Object.values(lexicon.words).flatMap((patterns) => patterns.split(/\s+/).flatMap(expand));
    expect(forms.filter((form) => !/^[\p{L}\d']*$/u.test(form))).toEqual([]);
    expect(Object.keys(lexicon.words)).toEqual(
      expect.arrayContaining(Object.keys({ ...lexicon.stems, ...lexicon.phrases })),
    );
    const homonyms = lexicon.homonyms.flatMap(({ forms }) => forms.split(" ").flatMap(expand));
    expect(homonyms.filter((form) => standard.explainSwears(form, lang).length === 0)).toEqual([]);
  },
);

describe("a user's list", () => {
  const using = (swearWords) => new TextAnalyser({ swearWords });

  test("applies to every language", () => {
    const analyser = using({ add: ["Cáspita", "mala leche", "huevos"], allow: ["cono", "joder", "puta madre"] });
    const text = "caspitaaa c*spita, qué mala leche, huevos fritos, jodido, de puta madre, puta";
    expect(swears("es", text, analyser)).toEqual(["cáspita", "cáspita", "mala leche", "huevos", "puta"]);
    expect(swears("de", "Scheißwetter fuck", using({ replace: [] }))).toEqual([]);
    expect(swears("de", "Scheißwetter fuck Arsch", using({ replace: ["scheisse"] }))).toEqual(["scheiße"]);
  });

  test("applies under a language's code to that language alone", () => {
    const analyser = using({ en: { add: ["git"] }, fr: { add: ["zut"], allow: ["merde"] }, it: { replace: [] } });
    expect(["en", "fr", "it"].map((lang) => swears(lang, "git zut merde", analyser))).toEqual([["git"], ["zut"], []]);
  });
});
