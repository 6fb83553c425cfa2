import "./styles/base.css";
import "./styles/layout.css";
import "./styles/parts.css";
import "./styles/pages.css";
import "./styles/health.css";
import "./styles/load.css";
import "./styles/answers.css";
import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Pulse } from "../shared/adapters/http/pulse.ts";
import { useApi, useTicks } from "./api.ts";
import { EmptyCollection } from "./health/empty.tsx";
import { Freshness } from "./health/freshness.tsx";
import { CurrentHealth, useHealthCheck } from "./health/use-health.ts";
import { Warnings } from "./health/warnings.tsx";
import { CurrentMask, SwearingShown, usePageMask } from "./masks.ts";
import { ComparePage } from "./pages/compare/compare.tsx";
import { ExplorePage } from "./pages/explore/explore.tsx";
import { acceptFiles } from "./pages/load/drop.tsx";
import { LoadPage } from "./pages/load/load.tsx";
import { NetworkPage } from "./pages/network.tsx";
import { OverviewPage } from "./pages/overview/overview.tsx";
import { PipelinePage } from "./pages/pipeline.tsx";
import { CurrentTheme, useTheme } from "./theme.ts";
import { hasLake, pageAt, param, useAddress } from "./view.ts";

const PAGES = [
  { name: "overview", title: "Overview", Page: OverviewPage, offered: true },
  { name: "explore", title: "Explore", Page: ExplorePage, offered: hasLake },
  { name: "compare", title: "Compare", Page: ComparePage, offered: hasLake },
  { name: "network", title: "Network", Page: NetworkPage, offered: hasLake },
  { name: "pipeline", title: "Pipeline", Page: PipelinePage, offered: true },
  { name: "load", title: "Load", Page: LoadPage, offered: hasLake },
] as const;

// The Azure function is billed by the request, and its board is rolled up only every ten seconds.
const PULSE_MILLISECONDS = hasLake ? 2000 : 5000;

const NeedsLake = ({ title }: { title: string }): VNode => (
  <div class="welcome">
    <h1 class="headline">{title} reads the lake, which this function does not.</h1>
    <p>
      For every page, run <code>tattletale serve --azure</code> on your own machine.
    </p>
  </div>
);

function App(): VNode {
  useAddress();
  const [theme, toggleTheme] = useTheme();
  const [revealed, setRevealed] = useState(false);
  const mask = usePageMask(revealed);
  const pulse = useApi<Pulse>("pulse", {}, useTicks(PULSE_MILLISECONDS));
  const { name, title, Page, offered } = PAGES.find(({ name }) => name === param("page")) ?? PAGES[0];
  const isEmpty = pulse.data?.posts === 0 && name !== "pipeline" && name !== "load";
  useEffect(() => {
    document.title = `${title} · Tattletale`;
  }, [title]);

  return (
    <CurrentTheme.Provider value={theme}>
      <CurrentMask.Provider value={mask}>
        <header class="masthead">
          <a class="brand" href={pageAt("overview")}>
            Tattletale<span aria-hidden="true">*</span>
          </a>
          <nav class="pages" aria-label="Pages">
            {PAGES.filter((page) => page.offered).map((page) => (
              <a key={page.name} href={pageAt(page.name)} aria-current={page.name === name ? "page" : undefined}>
                {page.title}
              </a>
            ))}
          </nav>
          <Freshness pulse={pulse} />
          <div class="row">
            <button type="button" onClick={() => setRevealed(!revealed)}>
              {revealed ? "Mask" : "Show"} swear words
            </button>
            <button
              type="button"
              onClick={toggleTheme}
              aria-label={`Use the ${theme === "dark" ? "light" : "dark"} theme`}
            >
              ◐
            </button>
          </div>
        </header>
        <main>
          <Warnings showsSources={!isEmpty && name !== "pipeline"} />
          {pulse.data?.invented && (
            <p class="notice">
              <b>Invented data.</b> This collection holds the sample, whose posts, accounts and figures are all made up.
            </p>
          )}
          {name === "load" ? (
            <LoadPage />
          ) : !offered ? (
            <NeedsLake title={title} />
          ) : pulse.loading ? (
            <div class="state waiting" role="status" aria-label="Loading" />
          ) : isEmpty ? (
            <EmptyCollection />
          ) : (
            <SwearingShown.Provider value={revealed}>
              <Page
                revision={pulse.error ? undefined : pulse.data?.revision}
                invented={pulse.data?.invented ?? false}
              />
            </SwearingShown.Provider>
          )}
        </main>
      </CurrentMask.Provider>
    </CurrentTheme.Provider>
  );
}

const Root = (): VNode => (
  <CurrentHealth.Provider value={useHealthCheck()}>
    <App />
  </CurrentHealth.Provider>
);

acceptFiles();
render(<Root />, document.body.appendChild(document.createElement("div")));
