import type { Finding, Versions } from "../../model/messages.ts";
import type { Mood } from "../../model/post.ts";
import { messageOf, StoppedError, UnavailableError } from "../../util/errors.ts";
import { analyser } from "../analyser.ts";
import { modelEvents } from "../transformers/events.ts";
import type { MoodModel } from "../transformers/mood.ts";
import { moodModelFor, usesTransformer } from "../transformers/mood-choice.ts";

const NAME = "transformer";
const REVISION_DIGITS = 12;

/** A model that cannot be loaded is no post's fault, so it is reported as an outage, and the work waits. */
async function load(name: string): Promise<MoodModel> {
  try {
    return await (await import("../transformers/mood.ts")).loadMoodModel(name);
  } catch (cause) {
    throw new UnavailableError(
      `${messageOf(cause)}\nNothing is lost: posts wait for that model, or for settings with "services": { "sentiment": "built-in" }.`,
      { cause },
    );
  }
}

async function findMood(text: string, { shortName, revision, moodOf }: MoodModel): Promise<Finding<Mood & Versions>> {
  const analysed_by = `${NAME}:${shortName.replace(/\s+/g, "_")}@${revision.slice(0, REVISION_DIGITS)}`;
  try {
    return { ...(await moodOf(text)), analysed_by };
  } catch (error) {
    return { failed: messageOf(error) };
  }
}

export const transformerSentiment = analyser({
  name: NAME,
  // Each finding names its model and that model's revision instead.
  version: "1",
  stage: "sentiment",
  task: "sentiment",
  provider: "transformer",
  columns: ["sentiment", "sentiment_score", "scored_by"],
  isChosen: ({ settings }) => usesTransformer(settings),
  async analyse(posts, { settings, stopping }) {
    const findings: Finding<Mood & Versions>[] = [];
    for (const { text, lang } of posts) {
      if (stopping?.aborted) throw new StoppedError();
      const name = lang && moodModelFor(settings, lang);
      findings.push(name ? await findMood(text, await load(name)) : null);
      modelEvents.emit("post");
    }
    return findings;
  },
});
