import { readFile } from "node:fs/promises";
import { UnavailableError } from "../../util/errors.ts";
import { packageFile } from "../../util/package-files.ts";
import { documentOf, sourceOf } from "./html.ts";

export interface Page {
  html: string;
  /** Its content security policy. */
  policy: string;
}

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path fill="#c2255c" d="M8 2h16a7 7 0 0 1 7 7v9a7 7 0 0 1-7 7H14l-8 6v-6.3A7 7 0 0 1 1 18V9a7 7 0 0 1 7-7z"/><path stroke="#fff" stroke-width="2.8" stroke-linecap="round" d="M16 7v13M10.4 10.2l11.2 6.6M10.4 16.8l11.2-6.6"/></svg>`;

const built = (file: string): Promise<string> =>
  readFile(packageFile("dist/dashboard", file), "utf8").catch((cause: unknown) => {
    throw new UnavailableError("The dashboard has not been built. Run `npm run build`.", { cause });
  });

/**
 * The whole dashboard as one document. Azure asks for the function's key with every request,
 * and a browser would not send it for a script or a style sheet.
 */
export async function loadPage(lake: boolean): Promise<Page> {
  const [script, style] = await Promise.all([built("dashboard.js"), built("dashboard.css")]);
  const body = `<body data-lake="${lake}">
<noscript>The dashboard needs JavaScript.</noscript>
<script type="module">${script}</script>
</body>`;
  const html = documentOf({ icon: `data:image/svg+xml,${encodeURIComponent(ICON)}`, style, body });
  const policy = [
    "default-src 'none'",
    `script-src ${sourceOf(script)}`,
    `style-src ${sourceOf(style)}`,
    "connect-src 'self'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
  return { html, policy };
}
