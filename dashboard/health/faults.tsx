import type { VNode } from "preact";
import type { DescribedLetter, Faults } from "../../shared/reports/health/faults.ts";
import { useApi } from "../api.ts";
import { counted, exact } from "../format.ts";
import { useMask } from "../masks.ts";
import { Panel } from "../parts/panel.tsx";
import { Command } from "./command.tsx";

const placeOf = ({ file, line, posts }: DescribedLetter): string =>
  file
    ? `${posts ? `${counted(posts, "post")} of ` : ""}${file}${line ? `, from line ${line}` : ""}`
    : "Not from any one file";

const Remainder = ({ shown, total }: { shown: number; total: number }): VNode | null =>
  total > shown ? (
    <p class="about">
      These are the first {exact(shown)} of {exact(total)}. For all: <Command>dead-letters</Command>
    </p>
  ) : null;

/** A panel for the dead letters and one for the rejected records, each only if there are any. */
export function FaultPanels({ dead, rejected }: { dead: number; rejected: number }): VNode {
  const answer = useApi<Faults>(dead + rejected > 0 ? "faults" : undefined, {}, `${dead} ${rejected}`);
  const mask = useMask();
  return (
    <>
      {dead > 0 && (
        <Panel
          title="Dead letters"
          about="Messages that failed ten times. They keep their posts, which are in no figure until they are retried."
          size="fit"
          wide
          answer={answer}
        >
          {({ deadLetters }) => (
            <>
              {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
              <ul class="entries" tabIndex={0}>
                {deadLetters.map((letter) => (
                  <li key={letter.id}>
                    <p>
                      <bdi>{placeOf(letter)}</bdi> <span class="about">{letter.id}</span>
                    </p>
                    <p>{mask(letter.cause)}</p>
                  </li>
                ))}
              </ul>
              <Remainder shown={deadLetters.length} total={dead} />
              <p>
                Mend the cause, then run <Command>dead-letters retry</Command>
              </p>
            </>
          )}
        </Panel>
      )}
      {rejected > 0 && (
        <Panel
          title="Rejected records"
          about="These could not be read as posts. Correct the file and load it again: its other posts will not count twice."
          size="fit"
          wide
          answer={answer}
        >
          {({ rejected: records }) => (
            <>
              {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
              <ul class="entries" tabIndex={0}>
                {records.map(({ file, line, post, cause }, at) => (
                  <li key={at}>
                    <p>
                      <bdi>{file}</bdi>, {post ? `post ${post}` : `line ${line}`}
                    </p>
                    <p>{mask(cause)}</p>
                  </li>
                ))}
              </ul>
              <Remainder shown={records.length} total={rejected} />
            </>
          )}
        </Panel>
      )}
    </>
  );
}
