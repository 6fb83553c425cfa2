import { seeded } from "../train/random.ts";
import { tweetInventor } from "./invent.ts";

const ACCOUNTS = 5000;
/** Edits and deletes are of one of this many latest posts. */
const RECENT = 1000;
/** Words in each post that were never seen before. They fill the analysers' caches in days, as a busy stream does. */
const NEW_WORDS = 12;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

/** Makes a Jetstream's events: 85% posts, 5% edits, 7% deletes, 2% deletes of unseen posts, and 1% deleted accounts. */
export function jetstreamInventor(): (now: number) => string {
  const random = seeded(23);
  const nextTweet = tweetInventor(1);
  const recent: { did: string; rkey: string; createdAt: string }[] = [];
  const names = Array.from({ length: ACCOUNTS }, (_, account) => `did:plc:example${account}`);
  const newWord = (): string => Array.from({ length: 7 }, () => random.pick(LETTERS)).join("");
  const nextText = (): string => [nextTweet().text, ...Array.from({ length: NEW_WORDS }, newWord)].join(" ");
  let events = 0;

  return (now) => {
    const number = ++events;
    const account = Math.floor(random.next() * ACCOUNTS);
    const head = { time_us: now * 1000, did: names[account] as string };
    const draw = recent.length > 0 ? random.next() : 0;
    if (draw >= 0.99) {
      // Its posts go with it, and a new account takes its place.
      const { did } = head;
      names[account] = `did:plc:example${ACCOUNTS + number}`;
      return JSON.stringify({ ...head, did, kind: "account", account: { active: false, did, status: "deleted" } });
    }
    const fresh = { did: head.did, rkey: `post${number}`, createdAt: new Date(now).toISOString() };
    const operation = draw < 0.85 ? "create" : draw < 0.9 ? "update" : "delete";
    const { did, rkey, createdAt } = draw < 0.85 || draw >= 0.97 ? fresh : random.pick(recent);
    if (operation === "create" && recent.push(fresh) > RECENT) recent.shift();
    const record = operation === "delete" ? undefined : { createdAt, langs: ["en"], text: nextText() };
    const commit = { rev: "3lexampleaa22", operation, collection: "app.bsky.feed.post", rkey, record };
    return JSON.stringify({ ...head, did, kind: "commit", commit });
  };
}
