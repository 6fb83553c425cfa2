import { statSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { modelPath } from "../../shared/analysers/model-file.ts";
import { MOOD_LANGUAGES } from "../../shared/analysers/sentiment/languages.ts";
import { explainSentiment, sentimentIn, sentimentOf } from "../../shared/analysers/sentiment.ts";

const CASES = {
  positive: [
    "What a lovely afternoon with old friends",
    "this is fucking awesome",
    "this shit is amazing",
    "Holy shit, we won!",
    "f***ing brilliant",
    "not bad at all",
    "new shoes 🥰",
    "new shoes :-)",
    "that chorus slaps",
    "sooooo goooood",
    "#bestdayever",
    "Genius 😭",
    "That last scene had me in tears",
  ],
  neutral: [
    "The meeting is at 3pm",
    "I'm at the fucking station",
    "Shit, it's Tuesday",
    "fuck",
    "Can I bring a guitar on board?",
    "I am a gay Muslim woman",
    "https://example.com/great-news @happy_example",
    "",
  ],
  negative: [
    "I hate waiting in the rain",
    "I don’t like the new layout",
    "that's shit",
    "fuck you",
    "new shoes 😡",
    "new shoes :(",
    "The food was great but the service was awful",
    "My wifi has been down since Monday and nobody has called back",
    "#WorstDayEver",
    "missed the last bus home 😭",
  ],
};

test.each(Object.entries(CASES).flatMap(([mood, texts]) => texts.map((text) => [text, mood])))(
  "%j is %s",
  (text, mood) => expect(sentimentOf(text).sentiment).toBe(mood),
);

test("an explanation gives the same mood, and names the word that decided", () => {
  const text = "The soup was not delicious";
  const { words, ...mood } = explainSentiment(text);
  expect(mood).toEqual(sentimentOf(text));
  expect(words.map(({ word }) => word)).toContain("delicious (negated)");
  expect(words[0].word).toBe("not");
  expect(words[0].weight).toBeLessThan(0);
});

// None of these was trained on. Each row is praise, a plain statement and a complaint.
const IN_OTHER_LANGUAGES = {
  ar: ["يوم جميل وسعيد مع الأصدقاء", "القطار يغادر الساعة الثامنة", "الطعام سيء جدا والخدمة أسوأ"],
  de: [
    "Was für ein wunderschöner Abend mit euch",
    "Der Zug fährt um acht Uhr ab",
    "Das Essen war schrecklich, ich bin sauer",
  ],
  es: [
    "Qué tarde tan maravillosa con mis amigas",
    "El tren sale a las ocho",
    "La comida estaba horrible, estoy enfadada",
  ],
  fr: [
    "Quelle merveilleuse soirée avec vous",
    "Le train part à huit heures",
    "Le repas était horrible, je suis furieux",
  ],
  hi: ["आज मैं बहुत खुश हूँ", "ट्रेन आठ बजे स्टेशन से चलती है", "खाना बहुत खराब था, मुझे गुस्सा आ रहा है"],
  id: ["Senang sekali, acaranya bagus", "Kereta berangkat jam delapan", "Makanannya buruk sekali, saya kecewa"],
  it: ["Che serata meravigliosa con voi", "Il treno parte alle otto", "Il cibo era orribile, sono furioso"],
  ja: ["とても楽しい一日でした", "電車は八時に出ます", "料理がひどくて最悪だった"],
  pt: ["Que noite maravilhosa com vocês", "O comboio parte às oito horas", "A comida estava horrível, estou com raiva"],
  ru: ["Какой прекрасный вечер с друзьями", "Поезд отправляется в восемь", "Еда была ужасная, я в бешенстве"],
  th: ["วันนี้มีความสุขมาก ชอบมากเลย", "รถไฟออกกี่โมงครับ", "อาหารแย่มาก บริการห่วย"],
  tr: ["Harika bir akşamdı, çok mutluyum", "Tren saat sekizde kalkıyor", "Yemek berbattı, çok kötü"],
  zh: ["和朋友在一起真开心", "火车八点出发", "饭太难吃了，真让人生气"],
};

const OTHER_LANGUAGES = [...MOOD_LANGUAGES.keys()].filter((lang) => lang !== "en");
const moodsIn = (lang) => IN_OTHER_LANGUAGES[lang].map((text) => sentimentIn(text, lang).sentiment);

test.each(OTHER_LANGUAGES)("%s tells praise from complaint", (lang) =>
  expect(moodsIn(lang)).toEqual(["positive", expect.any(String), "negative"]),
);

test("a plain statement is neutral, in every language but at most one", () =>
  expect(OTHER_LANGUAGES.filter((lang) => moodsIn(lang)[1] !== "neutral").length).toBeLessThanOrEqual(1));

test("a language with no model has no mood", () => {
  expect(sentimentIn("Vilken underbar kväll", "sv")).toBeUndefined();
  expect(sentimentIn("aaj main bahut khush hoon #दिवाली", "hi")).toBeUndefined();
  expect(sentimentIn("Wonderful", undefined)).toBeUndefined();
});

test.each([
  ["es", "Qué película tan increíble", "@ana QUE PELICULA tan increible https://example.com/odio"],
  ["ar", "قصة رائعة", "قِصَّة رائـــعه"],
  ["ja", "サイコーだった!", "ｻｲｺｰだった！"],
])("in %s, the way that a word is typed changes nothing", (lang, plain, typed) =>
  expect(sentimentIn(typed, lang)).toEqual(sentimentIn(plain, lang)),
);

test("the models take at most 12 MB in all", () => {
  const sizes = [...MOOD_LANGUAGES.keys()].map((lang) => statSync(modelPath(`sentiment-${lang}`)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(12e6);
});

test("any text has a score from -1 to 1 that agrees with its class", () => {
  const word = fc.oneof(
    fc.constantFrom("love", "not", "but", "awful", "#constructor", "😭", "嬉しい", "𠮷", "ไม่"),
    fc.string({ unit: "binary" }),
  );
  fc.assert(
    fc.property(fc.array(word), fc.constantFrom("en", "es", "ja"), (words, lang) => {
      const { sentiment, sentiment_score } = sentimentIn(words.join(" "), lang);
      expect(Math.abs(sentiment_score)).toBeLessThanOrEqual(1);
      expect(sentiment).not.toBe(sentiment_score > 0 ? "negative" : sentiment_score < 0 ? "positive" : undefined);
    }),
    { seed: 1 },
  );
  expect(sentimentOf("love ".repeat(50_000)).sentiment_score).toBe(1);
});
