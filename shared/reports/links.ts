// People spell one link in several ways. Reports count them as one, under a standard spelling: https, the host in
// lower case and without www., and no slash at the end. The `urls` column keeps each as it was posted.

/** The host, then the rest. JavaScript and DuckDB both read this pattern. */
const WEB_LINK = String.raw`^(?:https?://)?(?:www\.)?([^/?#:@]+\.[^/?#:@]+(?::\d+)?)([/?#].*)?$`;

export function standardLink(link: string): string {
  const [, host, rest = ""] = new RegExp(WEB_LINK, "i").exec(link) ?? [];
  return host ? `https://${host.toLowerCase()}${rest.replace(/\/$/, "")}` : link;
}

/** `standardLink` as SQL. */
export function standardLinkOf(link: string): string {
  const part = (group: number): string => `regexp_extract(${link}, '(?i)${WEB_LINK}', ${group})`;
  return `if(${part(1)} = '', ${link}, 'https://' || lower(${part(1)}) || regexp_replace(${part(2)}, '/$', ''))`;
}

/** SQL for a post's distinct links, in their standard spelling. */
export const STANDARD_LINKS = `list_distinct([${standardLinkOf("spelling")} FOR spelling IN urls])`;
