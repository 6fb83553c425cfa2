import type { VNode } from "preact";
import type { Counted } from "../../../shared/adapters/http/lake-routes.ts";
import type { ListedPost, PostPage } from "../../../shared/reports/posts.ts";
import { useFigures } from "../../api.ts";
import { counted, countryName, exact, languageName, moment } from "../../format.ts";
import { filtered, postsBehind } from "../../links.ts";
import { useMask } from "../../masks.ts";
import { PostDownloads } from "../../parts/downloads.tsx";
import { Panel } from "../../parts/panel.tsx";
import { PAGING, params } from "../../view.ts";
import { zoneName } from "../../zone.ts";

const PAGE = 20;
const KINDS = { post: "", reply: "replied to", repost: "reposted", quote: "quoted" } as const;
const BASES = { coordinates: "its coordinates", place: "its tagged place", profile: "the author's profile" } as const;

function Post({ post, among, linked }: { post: ListedPost; among: Counted; linked: boolean }): VNode {
  const mask = useMask();
  const { author, kind, refers_to_author, created_at, text, sentiment, sentiment_score, swear_count } = post;
  const { country, region, locality, place_basis, lang, url } = post;
  return (
    <li style={{ "--tone": `var(--${sentiment ?? "unscored"})` }}>
      <div class="byline">
        {author ? (
          <a href={postsBehind(among, { author })}>
            <bdi>@{mask(author)}</bdi>
          </a>
        ) : (
          <span>Unknown author</span>
        )}
        {kind && kind !== "post" && (
          <span>
            {KINDS[kind]} <bdi>{refers_to_author ? `@${mask(refers_to_author)}` : "a post"}</bdi>
          </span>
        )}
        <span>{created_at ? `${moment(created_at)} ${zoneName()}` : "No date"}</span>
      </div>
      <p class="text" dir="auto">
        {mask(text ?? "")}
      </p>
      <div class="facts">
        <span>{sentiment ? `${sentiment} ${sentiment_score?.toFixed(2) ?? ""}` : "not scored"}</span>
        {swear_count ? <span class="swearing">{counted(swear_count, "swear word")}</span> : null}
        {lang && lang !== "en" && <a href={postsBehind(among, { lang })}>{languageName(lang)}</a>}
        {country && (
          <a
            href={postsBehind(among, { country, region: region ?? undefined, locality: locality ?? undefined })}
            title={place_basis ? `From ${BASES[place_basis]}` : undefined}
          >
            {[locality, region, countryName(country)].filter(Boolean).join(", ")}
          </a>
        )}
        {linked && url && /^https?:\/\//i.test(url) && (
          <a href={url} target="_blank" rel="noopener noreferrer">
            original ↗
          </a>
        )}
      </div>
    </li>
  );
}

/** Pages go by a post and not by a count, so that posts which arrive meanwhile shift nothing. */
const cursorOf = (post: ListedPost | undefined): string | undefined => post && `${post.created_at ?? ""}~${post.key}`;

export function PostsPanel({ revision, invented }: { revision: number; invented: boolean }): VNode {
  const answer = useFigures<PostPage>("posts", { ...params(PAGING), limit: String(PAGE) }, revision);
  return (
    <Panel
      title="The posts"
      about={answer.data && `${counted(answer.data.total, "post")}, newest first.`}
      size="tall"
      answer={answer}
      empty={({ total }) => total === 0 && "No post matches. Remove a filter or widen the range."}
    >
      {({ posts, offset, total, ...among }) => (
        <>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <ol key={offset} class="posts scroller" tabIndex={0}>
            {posts.map((post, at) => (
              <Post key={at} post={post} among={among} linked={!invented} />
            ))}
          </ol>
          <footer class="wrapping">
            <nav class="row about" aria-label="More posts">
              {offset > 0 && (
                <a class="chip" href={filtered({ before: cursorOf(posts[0]) })}>
                  Newer
                </a>
              )}
              {posts.length > 0 && `${exact(offset + 1)}–${exact(offset + posts.length)}`}
              {offset + PAGE < total && (
                <a class="chip" href={filtered({ after: cursorOf(posts.at(-1)) })}>
                  Older
                </a>
              )}
            </nav>
            <PostDownloads filter={among.filter} total={total} />
          </footer>
        </>
      )}
    </Panel>
  );
}
