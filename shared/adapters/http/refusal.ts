import type { Context } from "hono";
import { documentOf, sourceOf } from "./html.ts";

const STYLE = `:root{color-scheme:light dark;font:16px/1.5 system-ui,sans-serif}body{max-width:34em;margin:14vh auto;padding:0 16px}h1{font:400 28px/1.25 Georgia,serif}form{display:flex;flex-wrap:wrap;gap:8px;align-items:center}input,button{padding:6px 10px;font:inherit}input{flex:1;min-width:8em}`;

const POLICY = `default-src 'none'; style-src ${sourceOf(STYLE)}; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'`;

const TOKEN_FORM = `<form><label for="token">Or paste the token</label><input id="token" name="token" type="password" required autofocus><button>Open</button></form>`;

/** Refuses a request: with a page for a person, and with JSON for a program. `error` must be our own words. */
export function refuse(context: Context, status: 401 | 403, error: string): Response {
  if (status === 401) context.header("WWW-Authenticate", "Bearer");
  if (context.req.path !== "/" || !context.req.header("accept")?.includes("text/html"))
    return context.json({ error }, status);
  const body = `<body><main><h1>This dashboard is private.</h1><p>${error}</p>${status === 401 ? TOKEN_FORM : ""}</main></body>`;
  const html = documentOf({ icon: "data:,", style: STYLE, body });
  return context.html(html, status, { "Content-Security-Policy": POLICY, "Cache-Control": "no-store" });
}
