// Which of a sample's words can say what a post is about. Without this, each language's commonest words make a theme.

import { memoise } from "../../analysers/memoise.ts";
import { isOrdinary, wordsOf } from "../../analysers/text/english.ts";
import { isEverydayWord } from "../keywords/everyday-words.ts";

/** Words that go with any subject. Topics keep them, since a change in how often they are used can be a finding. */
const WITHOUT_SUBJECT: Readonly<Record<string, string>> = {
  ar: "والله يعني ليش كذا شيء اليوم الناس",
  de: "gut danke leute bitte",
  es: "gracias bien bueno buena buenos mejor vida hola noche mundo favor siento alguien",
  fr: "merci bien bonne gens jour vie grave vraiment",
  id: "orang suka kau tau mau bisa oke ayo gua nak kak lho doang sampe belom udh makasih tak je",
  it: "grazie bene buona giorno vita",
  ja: "好き 大好き 思う 時間 最高 本当 明日 昨日 最近 一緒 大丈夫 ダメ マジ めっちゃ ちゃんと",
  ko: "진짜 너무 그냥 많이 이제 오늘 근데 내가 지금 정말",
  pt: "obrigado obrigada bom boa vida hoje dia pessoa pessoas coisa mundo",
  th: "ไร แค่ ไหน จริง จริงๆ หน่อย เรื่อง ไม่รู้ ไม่มี หมด คิด บอก ใหม่ สัก มึง ชอบ",
  tl: `ang ba bakit bat daw di din diba eh ha kasi kay kayo kc ko lang mag mga mo na nag naman nang nasa natin nating nga
    ni niya nya nyo ninyo pa pag pala po pong rin sana si siya sya talaga tlga tapos ung wag wala walang yan yang yun yung`,
  tr: "güzel bak zaman yok bugün böyle",
  zh: `希望 尽量 儘量 经常 經常 注意 要注意 喜欢 喜歡 谢谢 謝謝 觉得 覺得 感觉 感覺 知道 发现 發現 以为 以為 认为 認為 记得 記得
    东西 東西 事情 问题 問題 情况 情況 地方 地区 地區 时候 時候 分钟 分鐘 小时 小時 今天 明天 昨天 今年 去年 今晚 晚上 早上 上午 下午
    现在 現在 目前 最近 刚刚 剛剛 早点 早點 早日 尽快 儘快 赶紧 趕緊 赶快 趕快 终于 終於 突然 一直 已经 已經 仍然 依然 继续 繼續 开始
    開始 保持 进行 進行 出现 出現 存在 使用 提供 需要 应该 應該 可能 真的 真是 确实 確實 其实 其實 特别 特別 非常 极为 極為 完全 简直
    簡直 居然 竟然 到底 一定 千万 千萬 好好 好像 不错 不錯 好棒 厉害 厲害 笑死 死了 简单 簡單 轻松 輕鬆 重大 重要 有效 玩意 玩意儿
    看到 看见 看見 看不见 听说 聽說 告诉 告訴 讨论 討論 自行 相关 相關 大家 我家 不急 转发 轉發 微博 链接 全文 展开 展開`,
  en: `
  able absolutely agree alone amazing answer anywhere apparently ask available awesome bad basically beautiful begin
  believe best better big bit boy bring bro call care case certain certainly change check clear clearly close comment
  completely cool couple crazy cute day dear decide definitely different doubt dude early easy end enjoy entire
  especially exactly example excite expect fact far favorite favourite feeling finally find fine finish first forever
  forget full fun funny girl glad good great guess guy half happy hard hate hear hello help high hit hold honestly hope
  hour huge idea imagine important include interest interesting issue kind large last late later latest leave life
  likely link little live long lose love lovely man matter meet mention mind minute miss moment month morning move name
  near new news next nice night number obviously often old open part past people perfect perhaps person pic place point
  possible post pretty problem question quick read ready real realize reason recent recently remember rest right run
  sad second send sense seriously set share short show side simple simply single sit small sometime somewhere sorry
  sort sound speak stand start stay stop stuff suppose sure talk thank thanks thought three four five time together
  tomorrow tonight top total totally true truly turn tweet type understand unless update usually wait watch week
  weekend whole wish wonder word work world worth wow wrong year yesterday away ahead anyways everyday ppl thx yay
  become may used write supposed others due special piece
  left particular current worse worst young appreciate excited forward monday tuesday wednesday thursday friday
  saturday sunday january february april june july august september october november december jan feb aug sept oct nov
  dec`,
};

const listFor = memoise((lang: string) => new Set(wordsOf(WITHOUT_SUBJECT[lang] ?? "")));

const isAdverb = (word: string): boolean => /^[a-z]{4,}ly$/.test(word) && isOrdinary(word.slice(0, -2));

const isEverydayIn = (word: string, lang: string): boolean =>
  isEverydayWord(word, lang) || listFor(lang).has(word) || (lang === "en" && isAdverb(word));

/** Weibo, WeChat and Bilibili write an emoticon as its name in brackets, such as [微笑]. */
const EMOTICON = /\[\p{sc=Han}[\p{sc=Han}a-z]{0,5}\]/gu;

/** A word is judged by the languages of its posts, because short posts' languages are often unknown or wrong. */
export function everydayWordsOf(
  posts: readonly { text: string; words: readonly string[]; lang: string | null }[],
): Set<string> {
  const votes = new Map<string, number>();
  for (const { text, words, lang } of posts) {
    const withoutEmoticons = text.replace(EMOTICON, "");
    for (const word of words) {
      const isEmoticon = withoutEmoticons !== text && text.includes(word) && !withoutEmoticons.includes(word);
      const byLanguage = lang === null ? Number(isEverydayIn(word, "en")) : isEverydayIn(word, lang) ? 3 : -1;
      const vote = isEmoticon ? Math.max(1, byLanguage) : byLanguage;
      votes.set(word, (votes.get(word) ?? 0) + vote);
    }
  }
  return new Set([...votes].flatMap(([word, balance]) => (balance > 0 ? word : [])));
}
