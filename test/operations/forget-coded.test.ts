import { expect, test } from "vitest";
import { compact } from "../../shared/operations/upkeep/compact.ts";
import { inProcess } from "../support/in-process.ts";

const [QUOTE, REPLY] = ["1234567890123456781", "1234567890123456782"];
const TEXT = "Look at what she wrote about the weather";
const SECRET = "Zebrafish are my passion";
const QUOTED = `1234567890123456700,ada_example,${SECRET}`;

// The reply refers to the post that it answers, so only its other cells say which post it quotes.
const ORIGINAL = `status_id,screen_name,text,is_quote,reply_to_status_id,quoted_status_id,quoted_screen_name,quoted_text
${QUOTE},bo_example,${TEXT},TRUE,,${QUOTED}
${REPLY},cy_example,${TEXT},FALSE,1234567890123456600,${QUOTED}\n`;

const coded = (stance) =>
  `key,text,quoted_text,stance\n${[QUOTE, REPLY].map((id) => `twitter:${id},${TEXT},${SECRET},${stance}\n`).join("")}`;

test("forget erases a quoted text that a coded export brings back without its author's columns", async () => {
  const { ports, command, load, forget, replay, posts } = await inProcess();
  await load(ORIGINAL);
  await load(coded("pro"), { name: "coded.csv" });
  await forget({ authors: ["ada_example"] });
  expect(command.bytes().includes(SECRET)).toBe(false);

  await load(coded("anti"), { name: "coded-again.csv" });
  await compact(ports, { thorough: true });
  expect(command.bytes().includes(SECRET)).toBe(false);
  await replay();
  expect(await posts()).toMatchObject([
    { kind: "quote", extra: { stance: "anti" } },
    { kind: "reply", extra: { stance: "anti" } },
  ]);
});

test("forget erases what rows of no platform quote, by its author or its id, also from a later coded export", async () => {
  const { ports, command, load, forget, replay, posts } = await inProcess();
  const [byId, spared] = ["Axolotls too", "Otters hold hands"];
  await load(`id,author,text,quoted_id,quoted_author,quoted_text
1,bo_example,${TEXT} 1,,ada_example,${SECRET}
2,bo_example,${TEXT} 2,77,ada_example,${SECRET}
3,bo_example,${TEXT} 3,9,,${byId}
4,bo_example,${TEXT} 4,78,di_example,${spared}
9,cy_example,${byId},,,\n`);
  const rows = (await posts()).filter(({ extra }) => extra.quoted_text);
  const sheet = (stance) =>
    `key,text,quoted_text,stance\n${rows.map(({ key, text, extra }) => `${key},${text},${extra.quoted_text},${stance}\n`).join("")}`;
  const textsLeft = () => [SECRET, byId, spared].filter((text) => command.bytes().includes(text));
  await load(sheet("pro"), { name: "coded.csv" });
  await forget({ authors: ["ada_example"], ids: ["9"] });
  expect(textsLeft()).toEqual([spared]);

  await load(sheet("anti"), { name: "coded-again.csv" });
  await compact(ports, { thorough: true });
  expect(textsLeft()).toEqual([spared]);
  await replay();
  expect((await posts()).map(({ extra }) => [extra.stance, extra.quoted_text])).toEqual([
    ...Array(3).fill(["anti", undefined]),
    ["anti", spared],
  ]);
});
