import { ADA, accountEvent, BO, commit, postUri } from "../support/records.ts";
import { deleteOf, tweet, tweetId } from "../support/tweets.ts";

const TIMES = [
  "2020-03-04T09:00:05Z",
  "2020-03-04T09:00:45Z",
  "2020-03-04T09:01:00Z",
  "2020-03-04T23:59:59Z",
  "2020-04-01T00:00:00Z",
];
const AUTHORS = ["ada_example", "bo_example", "cy_example"];
const WORDS = ["lovely", "awful", "shit", "fuck", "parsnip", "ferry", "#rain", "#sun"];

export const inventText = (random, name) =>
  `This is the ${random.pick(WORDS)} ${random.pick(WORDS)} that we have seen today said ${name}x`;

/** Each record comes with what it says, so that the expected result can be worked out without the product. */
export function inventRecords(random) {
  const records = [];
  let copies = 0;
  const words = (name) => inventText(random, name);

  for (let number = 1, posts = 3 + random.below(6); number <= posts; number++) {
    const key = `twitter:${tweetId(number)}`;
    const author = random.pick(AUTHORS);
    for (let edit = 0, edits = random.pick([0, 0, 1, 2]); edit <= edits; edit++) {
      const lang = random.pick(["en", "en", "sv"]);
      const edit_tweet_ids = Array.from({ length: edit + 1 }, (_, at) => tweetId(number + 1000 * at));
      // Copies of one edit differ in their likes, and here in their time too, which moves the post between dates.
      for (let copy = 1 + random.below(2); copy > 0; copy--) {
        const likes = ++copies;
        const text = words(`post${number}`);
        const at = edit === 0 ? random.pick(TIMES) : `2020-05-0${edit}T00:00:00Z`;
        const record = tweet(number + 1000 * edit, text, {
          at,
          author,
          lang,
          favorite_count: likes,
          edit_history: { edit_tweet_ids },
        });
        records.push({ record, post: { key, author, edit, lang, likes, text } });
      }
    }
    if (random.chance(0.25)) records.push({ record: deleteOf(number), deletes: key });
  }

  for (let number = random.below(3); number > 0; number--) {
    const text = words(`undated${number}`);
    const record = { ...tweet(0, text, { author: AUTHORS[0] }), id_str: String(number), created_at: undefined };
    records.push({
      record,
      post: { key: `twitter:${number}`, author: AUTHORS[0], edit: 0, lang: "en", likes: 0, text },
    });
  }

  for (const account of [ADA, BO]) {
    for (let number = random.below(3); number > 0; number--) {
      const text = words(`sky${number}${account.slice(8, 10)}`);
      const post = {
        key: `bluesky:${postUri(`post${number}`, account)}`,
        account,
        edit: 0,
        lang: "en",
        likes: 0,
        text,
      };
      records.push({
        record: commit(`post${number}`, text, { did: account, tags: text.includes("#rain") ? ["rain"] : [] }),
        post,
      });
    }
    if (random.chance(0.5)) records.push({ record: accountEvent(account, "deleted"), deletesAccount: account });
  }
  return records;
}

/** Enough posts in one minute to shard its Counter. */
export function inventBurst(random) {
  return Array.from({ length: 60 }, (_, index) => {
    const text = `Burst of ${random.pick(WORDS)}`;
    const post = { key: `twitter:${tweetId(500 + index)}`, author: AUTHORS[1], edit: 0, lang: "en", likes: 0, text };
    return { record: tweet(500 + index, text, { at: TIMES[0], author: AUTHORS[1] }), post };
  });
}

export const inventAuthor = (random) => random.pick(AUTHORS);

/** The plain recount: which copy of each post a fresh run would show, given each loaded chunk's filter. */
export function expectedPosts(filters, forgotten) {
  const entries = [...filters].flatMap(([chunk, filter]) => chunk.map((entry) => ({ ...entry, filter })));
  const isGone = ({ key, author, account }) =>
    forgotten.has(author) ||
    entries.some(({ deletes, deletesAccount }) => deletes === key || (account && deletesAccount === account));
  const shown = new Map();
  const gone = [];
  for (const { post, filter } of entries) {
    if (!post) continue;
    if (isGone(post)) gone.push(post);
    const isLatest = entries.every((other) => other.post?.key !== post.key || other.post.edit <= post.edit);
    const isKept = filter === "all" || filter.includes(post.lang);
    if (isLatest && isKept && !isGone(post) && post.likes >= (shown.get(post.key)?.likes ?? 0))
      shown.set(post.key, post);
  }
  return { shown, gone };
}
