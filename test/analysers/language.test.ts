import fc from "fast-check";
import { expect, test } from "vitest";
import { decideLanguage, explainLanguage, languageOf, mayBeIn } from "../../shared/analysers/language.ts";
import { normaliseLanguage } from "../../shared/analysers/language-codes.ts";
import { readRecord } from "../../shared/platforms/read.ts";
import { columnsOf } from "../../shared/platforms/table/columns.ts";

test.each([
  ["tbh idk fam", "en"],
  ["дякую друзі", "uk"],
  ["so good ¯\\_(ツ)_/¯", "en"],
  ["𝐠𝐨𝐨𝐝 𝐦𝐨𝐫𝐧𝐢𝐧𝐠", "en"],
  ["#GoodMorningEveryone", "en"],
  ["Sunset again @ Playa de la Concha de San Sebastián", "en"],
  ["qué ganas de verte #love #happy #friends", "es"],
  ["vc vai sair hj?", "pt"],
  ["aku lagi di rumah nih", "id"],
  ["Jag är så trött idag", "sv"],
  ["新しいiPhoneを買った", "ja"],
  ["今天天气很好", "zh"],
  ["오늘 날씨 좋다", "ko"],
  ["Привіт, як справи", "uk"],
  ["Мы были в кино", "ru"],
  ["صباح الخير يا أصدقاء", "ar"],
  ["امروز هوا خیلی خوب است", "fa"],
  ["😀 123 @ada_example https://example.com/the-news :D", undefined],
])("%j is %s", (text, lang) => expect(languageOf({ text, source: "table" })).toBe(lang));

const keptBy = (text, lang) =>
  ["en", "es"].filter((wanted) => mayBeIn([wanted], decideLanguage({ text, lang, source: "bluesky" })));

test.each(["Perfection", "Oh wow :)", "oH NO", "Hi❤❤", "Hahaha damn", "Oh, sorry", "Wooow", "Lol okay cool"])(
  "%j, all in English words, is English",
  (text) => expect(languageOf({ text, source: "table" })).toBe("en"),
);

test.each(["❤❤❤", "https://example.com/a", "@ada_example 2:51", "hahaha", "Beyoncé", "Cristiano Ronaldo"])(
  "%j has no language, and may be in any that is wanted",
  (text) => expect([languageOf({ text, source: "table" }), keptBy(text)]).toEqual([undefined, ["en", "es"]]),
);

test("a short post that cannot be English is not kept as if it were", () => {
  const texts = ["Gracias", "super hermosa", "Jajaja", "Danke", "Obrigado", "ありがとう"];
  expect(texts.map((text) => keptBy(text))).toEqual([["es"], ["es"], ["es"], [], [], []]);
});

test("an author's setting does not rule out English words", () => expect(keptBy("Oh wow :)", "de")).toEqual(["en"]));

test("Twitter's tag is trusted unless it names no language", () => {
  const tagged = (lang) => languageOf({ text: "What a day this has been", lang, source: "twitter" });
  expect(["in", "fr", "und", "qme", "zxx"].map(tagged)).toEqual(["id", "fr", "en", "en", "en"]);
});

test.each(["bluesky", "mastodon", "table"])("a %s tag settles doubt, but does not overrule the text", (source) => {
  const tagged = (text, lang) => languageOf({ text, lang, source });
  expect(["es", "pt-BR"].map((lang) => tagged("amigo", lang))).toEqual(["es", "pt"]);
  expect(tagged("आज मौसम राम्रो छ", "ne")).toBe("ne");
  expect(tagged("Hoy no tengo ganas de salir de casa", "en")).toBe("es");
  expect(tagged("今日はいい天気ですね", "en")).toBe("ja");
  expect(tagged("I think that we should go home now", "de")).toBe("en");
  expect(tagged("🎉", "en")).toBeUndefined();
});

test("an explanation names the telling words", () => {
  expect(explainLanguage({ text: "Je voudrais du café", source: "table" })).toEqual({
    lang: "fr",
    reason: expect.stringContaining("voudrais"),
  });
});

test("tags and names become one code", () => {
  const tags = ["EN-gb", " eng ", "English", "iw", "zh_Hant", "fil", "und", "xx", "__proto__", ""];
  expect(tags.map(normaliseLanguage)).toEqual(["en", "en", "en", "he", "zh", "tl", ...Array(4).fill(undefined)]);
});

test("any text and tag give a code or nothing", () => {
  const tag = fc.oneof(fc.string(), fc.stringMatching(/^[a-z]{2,3}$/));
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), tag, (text, lang) => {
      expect(languageOf({ text, lang, source: "bluesky" }) ?? "und").toMatch(/^[a-z]{2,3}$/);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["I really enjoyed the concert last night", "ja", "en"],
  ["não acredito que isso aconteceu de novo", "en", "pt"],
  ["mujhe ye film bilkul pasand nahi aayi", "en", "hi"],
  ["Дякую, друже, дуже гарно", "ru", "uk"],
  ["Благодаря много, това е страхотно", "en", "bg"],
  ["اين فيلم خيلي خوب است", "ar", "fa"],
  ["آپ کیسے ہیں", "en", "ur"],
  ["मला हे खूप आवडलं आहे", "hi", "mr"],
  ["quin dia més bonic", "es", "ca"],
  ["hoxe non vou sair", "es", "gl"],
  ["渋谷駅到着", "en", "ja"],
  ["誤解", "ja", "ja"],
  ["誤解", "en", undefined],
  ["我的最愛の店，真的很好吃，推薦給大家", "ja", "zh"],
  ["오늘 날씨 좋다 ツー", "en", "ko"],
])("%j, by an author whose setting is %s, is %s", (text, lang, real) =>
  expect(languageOf({ text, lang, source: "bluesky" })).toBe(real),
);

test("a tweet's or a table's account language is not taken for the post's", () => {
  const text = "não acredito que isso aconteceu de novo";
  const [{ post }] = readRecord(JSON.stringify({ id_str: "1234567890123", text, user: { lang: "en" } }), {
    lang: "all",
  });
  expect([post.source, languageOf(post)]).toEqual(["twitter", "pt"]);
  for (const account of ["user_lang", "from_user_lang", "account_lang", "user.lang", "Author language"])
    expect(columnsOf(["id", "text", "from_user", "from_user_id", account]).at.lang).toBeUndefined();
});
