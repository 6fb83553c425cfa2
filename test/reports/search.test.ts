import { expect, test } from "vitest";
import { parseFilter } from "../../shared/reports/filter.ts";
import { listPosts } from "../../shared/reports/posts.ts";
import { parseSearch, searchText } from "../../shared/reports/search.ts";
import { selectionOf } from "../../shared/reports/selection.ts";
import { foldLake } from "../../shared/storage/lake/fold.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { updateWordIndexes } from "../../shared/storage/lake/words/update.ts";
import { lakeOf, post } from "../storage/lake/support.ts";

const TEXTS = {
  late: "flight delayed :( f*** -_-",
  fine: "Flight on time, or so. 1,000 miles",
  bus: "bus delays: 1 in 1000",
  composed: "las VÍCTIMAS de la Straße",
  decomposed: "víctimas 한국어 ガス".normalize("NFD"),
  plain: "victimas strasse finally Istanbul lodz",
  styled: "𝐅𝐥𝐢𝐠𝐡𝐭 ｖｉｃｔｉｍａｓ ﬁnally ｶﾞｽ İSTANBUL Łódź",
  points: "مَرْحَبًا أحمد Ελλάδα ёлка мой น้ำ काम",
  bare: "مرحبا ΕΛΛΑΔΑ елка мои कम",
  joined: "今日は東京で遊んだ 我觉得北京很冷 ไปกรุงเทพมา 서울에서 l’école Ankara'da भारत وللشعب بمصر بعيد المدرسه",
};
const NAMES = Object.keys(TEXTS);
const { blobs } = await lakeOf(Object.values(TEXTS).map((text, number) => post(number, { text })));
await foldLake(blobs);
await updateWordIndexes(blobs, { largeLakeBytes: 0 });

const CASES = {
  "flight OR delayed": "late fine styled",
  "a OR b OR c OR d OR e OR g OR h OR i OR j OR mile* OR :( OR ガス": "late fine decomposed styled",
  "flight or": "fine",
  OR: "fine",
  "flight AND delayed": "late",
  "flight -delayed": "fine styled",
  'flight NOT "on time"': "late styled",
  "flight OR bus -delay*": "fine styled",
  "(flight miles) OR (bus -delayed)": "fine bus",
  "flight -(delayed OR miles)": "styled",
  "flight miles, bus": "fine bus",
  "-victimas -flight -bus": "points bare joined",
  "東京 北京 กรุงเทพ 서울 ecole ankara": "joined",
  रत: "",
  "الشعب شعب مصر مدرسة": "joined",
  عيد: "",
  "delay*": "late bus",
  '"bus del"*': "bus",
  "elay*": "",
  '"delay*"': "",
  ":( f*** -_-": "late",
  "1,000": "fine bus",
  "1, 77": "fine bus",
  "2,000": "",
  victimas: "composed decomposed plain styled",
  víctimas: "composed decomposed plain styled",
  ctimas: "",
  straße: "composed plain",
  STRASSE: "composed plain",
  "finally istanbul lodz": "plain styled",
  "ﬁnally İstanbul łódź": "plain styled",
  한국어: "decomposed",
  ガス: "decomposed styled",
  "مرحبا ελλαδα елка": "points bare",
  احمد: "points",
  мой: "points",
  мои: "bare",
  น้ำ: "points",
  कम: "bare",
};

test.each([false, true])("a search finds what people mean by it, with word indexes: %s", async (mayUseIndexes) => {
  await readLake(blobs, async (lake) => {
    for (const [words, expected] of Object.entries(CASES)) {
      const { posts } = await listPosts(lake, await selectionOf(lake, parseFilter({ words }), { mayUseIndexes }));
      const found = posts.map(({ id }) => NAMES[id.at(-1)]).reverse();
      expect.soft(found.join(" "), words).toBe(expected);
    }
    expect(lake.indexed.parts).toHaveLength(Number(mayUseIndexes));
  });
});

test("any search, however it is mistyped, reads back from its text as the same search", () => {
  const pieces = ["a", "b*", "1,000", "OR ", "AND ", "NOT ", "-", "(", ")", '"', ",", "*", ":", " ", " "];
  let state = 1;
  const random = (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
  for (let round = 0; round < 3000; round++) {
    const text = `a ${Array.from({ length: random(12) }, () => pieces[random(pieces.length)]).join("")}`;
    const search = parseSearch(text, "words");
    expect(parseSearch(searchText(search), "words"), text).toEqual(search);
  }
});
