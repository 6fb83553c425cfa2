import { expect, test } from "vitest";
import { TextAnalyser } from "../../shared/analysers/text/analyser.ts";

const standard = new TextAnalyser();
const wordsIn = (text, lang, analyser = standard) =>
  analyser.analyse(text, lang).topics.filter((topic) => !topic.includes(" "));

test.each([
  ["es", "jajaja pq mi hija tambien está en la playa siiii", ["hija", "playa"]],
  ["pt", "kkkk vc nao viu o jogo né rsrs", ["jogo"]],
  ["fr", "mdr j’adore l'école qu'aujourd'hui, quel but", ["adore", "école", "but"]],
  ["it", "ahahah cmq il costo dell'energia nell'Italia", ["costo", "energia", "italia"]],
  ["de", "naja das Wetter ist halt schon schön", ["wetter", "schön"]],
  ["nl", "ff wachten op m'n trein hoor", ["wachten", "trein"]],
  ["pl", "xddd chyba sie spóźni pociąg", ["spóźni", "pociąg"]],
  ["id", "wkwkwk gue udah di bandara nih", ["bandara"]],
  ["ru", "ахахах щас вообще пробки", ["пробки"]],
  ["ar", "ههههه والشَّعب للشعب بالشعـــب وفي أمريكا امريكا والدة", ["الشعب", "امريكا", "والدة"]],
  ["tr", "İSTANBUL'DA Istanbul'u IŞIK ışık Instagram AŞKIM geliyorum", ["istanbul", "ışık", "instagram", "aşkım"]],
  ["hi", "मुझे आज बारिश बहुत पसंद है", ["बारिश", "पसंद"]],
  ["ko", "서울에서 고양이를 봤는데 고양이 진짜ㅋㅋㅋ", ["서울", "고양이"]],
  ["ja", "今日は東京でラーメンを食べたと思ってるwww", ["東京", "ラーメン"]],
  ["zh", "哈哈哈我不知道北京的天气怎么样", ["北京", "天气"]],
  ["th", "ทำงานที่กรุงเทพนะครับ555", ["ทำงาน", "กรุงเทพ"]],
])("the topics of a post in %s are its subjects", (lang, text, topics) => expect(wordsIn(text, lang)).toEqual(topics));

test("one word is read by the rules of each post's own language", () => {
  expect(["de", "es", "de", undefined].map((lang) => wordsIn("die", lang))).toEqual([[], ["die"], [], ["die"]]);
});

test("a user's noise words are spelt as each language spells them", () => {
  const own = new TextAnalyser({ noiseWords: { add: ["أمريكا", "IŞIK"], allow: ["mdr"] } });
  expect([wordsIn("امريكا مصر", "ar", own), wordsIn("ışık", "tr", own), wordsIn("mdr", "fr", own)]).toEqual([
    ["مصر"],
    [],
    ["mdr"],
  ]);
});
