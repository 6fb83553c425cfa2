import { serviceAnalyser } from "../analyser.ts";

const SHORTENERS = new Set(
  `t.co bit.ly bitly.com j.mp ow.ly buff.ly dlvr.it ift.tt tinyurl.com goo.gl is.gd v.gd tiny.cc t.ly rb.gy cutt.ly
  shorturl.at rebrand.ly trib.al lnkd.in fb.me wp.me youtu.be amzn.to amzn.eu a.co apple.co spoti.fi spotify.link flip.it
  tmblr.co 4sq.com po.st shar.es su.pr hubs.ly mol.im s.id ht.ly nyti.ms wapo.st reut.rs bbc.in cnn.it gu.com
  maps.app.goo.gl on.ft.com on.wsj.com vm.tiktok.com redd.it pin.it`.split(/\s+/),
);

// Publishers' own shorteners are too many to list: a brief name in a country's domain, then a code such as 3xK9fQ2.
const BRIEF_HOST = /^(?:[a-z]{1,3}\.)?[a-z\d]{1,7}\.[a-z]{2}$/;
const CODE = /^\/(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[a-zA-Z\d]{5,10}$/;

/** Only these are followed: visiting any other link could do something, such as unsubscribe its owner. */
export function isShortLink(link: string): boolean {
  if (!URL.canParse(link)) return false;
  const { protocol, host, pathname } = new URL(link);
  if (!/^https?:$/.test(protocol) || pathname === "/") return false;
  return SHORTENERS.has(host.replace(/^www\./, "")) || (BRIEF_HOST.test(host) && CODE.test(pathname));
}

/** No setting names it, so only `backfill` follows links. */
export const shortLinks = serviceAnalyser(
  { name: "short-links", version: "1", stage: "profanity", task: "urls", columns: ["urls"] },
  {
    name: "urls",
    subject: "short link",
    reads: ["urls"],
    requestsOf: ({ urls }) => urls.filter(isShortLink),
    apply: ({ urls }, endOf) =>
      urls.some(endOf) ? { urls: [...new Set(urls.map((url) => endOf(url) ?? url))] } : null,
    resultsIn: ({ urls }) => urls,
  },
);
