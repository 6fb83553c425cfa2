// Tells Chinese from Japanese by characters. The old national character sets say which ones each language uses.
import { lazy } from "../../util/lazy.ts";

/** The Han characters of a two-byte encoding, for a range of first bytes. */
function charactersOf(encoding: string, first: number, last: number, lowestSecond: number): Set<string> {
  const bytes: number[] = [];
  for (let lead = first; lead <= last; lead++)
    for (let second = lowestSecond; second <= 0xfe; second++) bytes.push(lead, second, 0x20);
  return new Set(new TextDecoder(encoding).decode(Uint8Array.from(bytes)).match(/\p{sc=Han}/gu));
}

/** `japanese` and `chinese` are the sets' first levels, which hold the characters in everyday use. */
const sets = lazy(() => ({
  japanese: charactersOf("euc-jp", 0xb0, 0xcf, 0xa1).add("々"),
  rareJapanese: charactersOf("euc-jp", 0xd0, 0xf4, 0xa1),
  chinese: new Set([...charactersOf("gbk", 0xb0, 0xd7, 0xa1), ...charactersOf("big5", 0xa4, 0xc6, 0x40)]),
}));

/** Japanese has these too, but seldom in a text with no kana, and Chinese can hardly do without them. */
const CHINESE_GRAMMAR = new Set("的了是我不在有很也就都要好那个這这么什没沒呢啊吧哈太看想到得他");
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;

/** Undefined if its characters would do for either, as in 誤解 or 加油, and there is no hint. */
export function chineseOrJapanese(text: string, hint?: "zh" | "ja"): "zh" | "ja" | undefined {
  const { japanese, rareJapanese, chinese } = sets();
  let lead = hint === "ja" ? 1 : hint === "zh" ? -1 : 0;
  for (const character of text) {
    const [isJapanese, isChinese] = [japanese.has(character), chinese.has(character)];
    if (KANA.test(character) || (isJapanese && !isChinese)) lead += 2;
    else if (isChinese && !isJapanese) lead -= rareJapanese.has(character) ? 1 : 2;
    else if (CHINESE_GRAMMAR.has(character)) lead -= 1;
  }
  return lead > 0 ? "ja" : lead < -1 ? "zh" : hint;
}
