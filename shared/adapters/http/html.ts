import { hash } from "node:crypto";

/** A whole page. `body` has its own tags, and nothing is escaped here. */
export const documentOf = ({
  icon,
  style,
  body,
}: {
  icon: string;
  style: string;
  body: string;
}): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tattletale</title>
<link rel="icon" href="${icon}">
<style>${style}</style>
</head>
${body}
</html>
`;

/** How a content security policy names an inline script or style. */
export const sourceOf = (text: string): string => `'sha256-${hash("sha256", text, "base64")}'`;
