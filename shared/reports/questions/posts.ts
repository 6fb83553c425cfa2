import { figure, methodNote, type Note } from "../notes.ts";
import { parseCount } from "../parse.ts";
import { LISTED, listPosts, PAGE_LENGTH, POST_RANKS, type PostPage } from "../posts.ts";
import { holdSample, randomSampleOf, SAMPLE_OPTIONS, sampleNote } from "../random-sample.ts";
import { nameColumn } from "./measures.ts";
import { defineQuestion, oneOf } from "./question.ts";

function pageNote({ posts, offset, total }: PostPage): Note {
  const next = offset + posts.length;
  const text = total === 0 ? "No post matches." : `${figure(posts.length)} of ${figure(total)} shown.`;
  const values = { shown: posts.length, total };
  if (next >= total) return { kind: "method", text, values };
  return { kind: "more-rows", text, values, remedy: { option: "offset", value: `${next}`, effect: "gives the next" } };
}

export const posts = defineQuestion({
  label: "Posts",
  summary: "the posts themselves, newest first",
  title: "The posts",
  ownWords: false,
  limit: PAGE_LENGTH,
  options: {
    rank: { label: "Ranked by", help: "put the posts with the most of these first", ...oneOf(POST_RANKS) },
    ...SAMPLE_OPTIONS,
    offset: {
      label: "Skip",
      help: "how many to skip",
      placeholder: "number",
      parse: (text, name) => parseCount(text, name, 0),
    },
  },
  async answer(lake, { filter, selection, offset, rank, ...options }) {
    const sample = randomSampleOf(options);
    const drawn = sample ? await holdSample(lake, selection, sample) : selection;
    const page = await listPosts(lake, drawn, { limit: filter.limit ?? sample?.size, offset, rank });
    const ranking = `Ranked by ${rank} when the post was collected. Posts with no count, such as reposts, come last.`;
    return {
      columns: Object.entries(LISTED).map(([key, type]) => ({ ...nameColumn(key), type })),
      rows: page.posts,
      behind: [],
      notes: [...(sample ? [sampleNote(sample)] : []), ...(rank ? [methodNote(ranking)] : []), pageNote(page)],
      chart: rank
        ? { type: "bars", title: `The posts with the most ${rank}`, category: "text", values: [rank] }
        : {
            type: "bars",
            category: "text",
            values: ["sentiment_score"],
            axis: "Mood, from -1 (negative) to 1 (positive)",
          },
    };
  },
});
