import { stringify } from "csv-stringify/sync";
import { seeded } from "../../scripts/train/random.ts";

/** The first two words of a subject are in most of its posts. */
const SUBJECTS = {
  ferry: ["en", "ferry harbour crossing timetable captain deck cabin gale passenger pier island anchor lifeboat tide"],
  bread: ["en", "sourdough oven flour yeast crust dough loaf bakery rye knead butter crumb toast grain"],
  chess: [
    "en",
    "chess gambit bishop knight pawn endgame checkmate tournament rook queen blunder castle clock grandmaster",
  ],
  futbol: [
    "es",
    "fútbol estadio portero penalti árbitro delantero afición liga entrenador golazo camiseta fichaje grada césped",
  ],
  volcan: [
    "es",
    "volcán lava ceniza erupción cráter evacuación magma humo ladera sismógrafo azufre colada vecinos alerta",
  ],
  quake: ["ja", "地震 津波 避難 震度 警報 余震 停電 被害 救助 震源 倒壊 断水 沿岸 速報"],
  ramen: ["ja", "ラーメン スープ 味噌 醤油 餃子 行列 豚骨 屋台 昼食 店主 野菜 定食 料理 食堂"],
};
const GLUE = {
  en: ["the", "and a", "with my", "of that", "really", "is so", "today", "for"],
  es: ["de la", "que", "y el", "con mi", "para", "muy", "en un", "pero"],
  ja: ["の", "が", "を", "と", "は", "で", "も", "から"],
};

/** Invented posts, `each` on every subject. `subject` is a column of their own. */
export function postsOn(subjects = Object.keys(SUBJECTS), each = 40) {
  const random = seeded(1);
  return subjects.flatMap((subject) =>
    Array.from({ length: each }, (_, at) => {
      const [lang, list] = SUBJECTS[subject];
      const words = list.split(" ");
      const chosen = [
        ...words.slice(0, 2).filter(() => random.next() < 0.8),
        ...random.shuffled(words.slice(2)).slice(0, 3),
      ];
      const text = random.shuffled(chosen).flatMap((word) => [word, random.pick(GLUE[lang])]);
      return { id: `${subject}-${at}`, text: text.join(lang === "ja" ? "" : " "), lang, subject };
    }),
  );
}

export const tableOf = (posts) => stringify(posts, { header: true, columns: ["id", "text", "lang", "subject"] });
