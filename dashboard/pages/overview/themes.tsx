import type { VNode } from "preact";
import { conditionFor } from "../../../shared/reports/condition-text.ts";
import type { Narrowing } from "../../../shared/reports/narrow.ts";
import type { ThemeSummary } from "../../../shared/reports/themes/summary.ts";
import type { Fetched } from "../../api.ts";
import { capitalised, counted, exact, percent, short } from "../../format.ts";
import { Command } from "../../health/command.tsx";
import { postsBehind } from "../../links.ts";
import { useMask } from "../../masks.ts";
import { Choice } from "../../parts/choice.tsx";
import { Legend } from "../../parts/legend.tsx";
import { Panel } from "../../parts/panel.tsx";
import { OpenTable } from "../../parts/table.tsx";
import { here } from "../../view.ts";
import { Cautions, type ServedStory } from "./story.tsx";

const SHOWN = 8;
const MOODS = ["negative", "neutral", "positive"] as const;

export const inTheme = (label: string, { name }: ThemeSummary): Narrowing => ({ where: [conditionFor(label, name)] });

/** A bar as long as the theme is large, divided by mood. */
function MoodBar({ theme: { mood, posts }, longest }: { theme: ThemeSummary; longest: number }): VNode {
  const figures = MOODS.map((name) => `${exact(mood[name])} ${name}`).join(", ");
  return (
    <span class="mood-bar" role="img" aria-label={figures} title={figures} style={{ "--size": posts / longest }}>
      {MOODS.map((name) => (
        <i key={name} style={{ "--tone": `var(--${name})`, "--size": mood[name] / posts }} />
      ))}
    </span>
  );
}

export function ThemesPanel({ answer }: { answer: Fetched<ServedStory> }): VNode | null {
  const mask = useMask();
  const { data: story } = answer;
  if (!story?.posts) return null;
  if (!story.themes?.posts) {
    return (
      <p class="about">
        {story.themes ? "None of these posts has a theme." : "No themes yet."} To sort the posts into themes, run{" "}
        <Command>{story.themes ? `themes --as ${story.themes.label}` : "themes"}</Command> and reload.
      </p>
    );
  }
  const { label, posts, unlabelled, themes } = story.themes;
  const shown = themes.slice(0, SHOWN);
  const longest = Math.max(...shown.map((theme) => theme.posts));
  const labels = story.themeLabels.map((name) => ({
    label: name,
    href: here({ themes: name }),
    chosen: name === label,
  }));
  const lacking = ` ${exact(unlabelled)} more came later, were edited or were not selected, and have none.`;
  return (
    <Panel
      title="Themes"
      about={`Found by a model, each with a typical post. Share of ${counted(posts, "post")}.${unlabelled > 0 ? lacking : ""}`}
      tools={labels.length > 1 && <Choice label="Which themes" options={labels} />}
      size="fit"
      answer={answer}
    >
      {() => (
        <>
          <ol class="themes">
            {shown.map((theme) => (
              <li key={theme.name}>
                <a href={postsBehind(story, inTheme(label, theme))}>
                  <span class="name">
                    <strong dir="auto">{mask(theme.name)}</strong>
                    {theme.typical && (
                      <span class="about" dir="auto">
                        {mask(theme.typical.text)}
                      </span>
                    )}
                  </span>
                  <MoodBar theme={theme} longest={longest} />
                  <b>{short(theme.posts)}</b>
                  <small>{percent(theme.share)}</small>
                </a>
              </li>
            ))}
          </ol>
          <Cautions notes={story.cautions.themes} />
          <footer>
            <Legend keys={[...MOODS.map((mood) => [capitalised(mood), mood] as const), ["Not scored", "unscored"]]} />
            <OpenTable
              label={themes.length > SHOWN ? `All ${themes.length}` : "Table"}
              sheet={{
                title: "Themes",
                columns: [
                  { name: "theme" },
                  { name: "posts" },
                  { name: "share", share: true },
                  ...MOODS.map((name) => ({ name })),
                ],
                rows: themes.map((theme) => ({
                  href: postsBehind(story, inTheme(label, theme)),
                  cells: [mask(theme.name), theme.posts, theme.share, ...MOODS.map((name) => theme.mood[name])],
                })),
              }}
            />
          </footer>
        </>
      )}
    </Panel>
  );
}
