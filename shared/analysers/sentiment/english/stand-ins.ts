// Most training posts are from 2011 to 2015 and have no emoji. What they cannot teach is read as words that they can.
// Each row is what to read, then what is read that way. The lists are model-written.
import { FROWN, SMILE } from "../token.ts";

const EMOJI: [string, string][] = [
  [
    SMILE,
    "😀 😃 😄 😁 😊 ☺ 🙂 😉 😋 😎 😇 🤗 😌 😛 😜 😝 🤪 😺 😸 🤠 😏 ✌ 🤙 🤞 🌞 ☀ 🌈 🌸 🌹 🌺 🌻 🌼 🌷 💐 ✨ ⭐ 🌟 💫",
  ],
  ["love", "😍 🥰 😘 😗 😙 😚 😻 ❤ ♥ ♡ ❣ 🧡 💛 💚 💙 💜 🤍 🤎 🖤 🩷 🩵 💕 💞 💓 💗 💖 💘 💝 💟 💋 💑 💏 🫶 🥹"],
  ["awesome", "🤩 🥳 🎉 🎊 🙌 👏 💯 🏆 🥇 🥂 🍾 🎂 🎁 🎈 💃 🕺 🤤"],
  ["good", "👍 👌 💪 🔥 🤘 🤟 🤝 🙏 🐐 👑"],
  ["haha", "😂 🤣 😆 😹 😅 🤭"],
  [FROWN, "☹ 🙁 😞 😔 😟 😢 😥 😓 😿 😣 😖 😰 😨 😧 😦 😪 🤕 🤒 💔 🥀"],
  ["ugh", "😒 🙄 😑 😐 😕 🫤 😫 😩 😤 🤦 🥱 🙅 🤡"],
  ["angry", "😡 😠 🤬 👿 😾 💢 🖕"],
  ["disgusting", "🤢 🤮 💩"],
  ["bad", "👎"],
];

const SLANG: [string, string][] = [
  ["love", "luv, loove, luvs, ily, ilysm, obsessed with, in love, here for it, to die for"],
  ["awesome", "goated, bussin, banger, bangers, slaps, slay, slayed, slaying, dope, poggers, pog, lit af, so lit"],
  [
    "awesome",
    "is lit, was lit, is fire, was fire, straight fire, so fire, killed it, killing it, nailed it, smashed it",
  ],
  ["awesome", "crushed it, crushing it, on point, on fleek, top tier, top notch, chef kiss, the goat, huge w, big w"],
  ["awesome", "badass, bad ass, kickass, kicks ass, kick ass, kicked ass, is the shit, was the shit, is the bomb, ftw"],
  ["awesome", "fuck yeah, fuck yes, fuck yea, hell yeah, hell yes, hell yea, lfg, yas, yass, blew me away, blown away"],
  ["great", "gr8, hits different, goes hard, went hard, above and beyond, life saver, lifesaver, made my day"],
  ["good", "not bad, not too bad, not half bad, no complaints, can't complain"],
  ["fine", "no problem, no worries, no prob"],
  ["thanks", "thx, thnx, thanx, thks, tysm, tyvm, ty, kudos, props to"],
  ["so", "couldn't be more, could not be more, never been so, never been more"],
  ["so happy", "couldn't be happier, couldn't be better, couldn't be prouder"],
  ["excited", "hyped, stoked, psyched"],
  ["haha", "lmao, lmfao, rofl, lolol"],
  [
    "sucks",
    "sux, is trash, was trash, is ass, was ass, is mid, was mid, so mid, fell off, dumpster fire, big l, huge l",
  ],
  ["terrible", "shitshow, shit show, clusterfuck, dogshit, ripoff, rip off, never again, enshittification"],
  ["ridiculous", "what a joke, is a joke, are a joke"],
  ["embarrassing", "cringe, cringey, cringy, yikes"],
  ["ugh", "smh, smfh, smdh, fml, ffs, argh, urgh, grr, fed up, sick of, tired of, the ick"],
  ["unhelpful", "thanks for nothing, no thanks to, no help"],
  ["cancelled", "canceled"],
  ["also", "not only, not just, not to mention"],
];

const FOR_FORCE = [
  "fucking, fuckin, fucken, fking, fkin, fkn, fckin, fcking, fuking, fukin, effing, effin, f'ing, f'n, motherfucking",
  "freaking, freakin, fricking, frickin, friggin, frigging, bloody, damn, damned, dam, goddamn, goddamned, god damn",
  "af, asf, as fuck, as hell, as shit, the fuck, the hell, hella, hell of, holy shit, holy fuck, holy crap, holy hell",
  "oh shit, oh fuck, the shit out, my ass off, our asses off, ass off",
].join(", ");

const BEFORE_STUFF = "this that some my your his her their our and good great cool real much more got get do";

// The training tweets that name these groups are mostly quarrels, which is no reason to call a post about them negative.
const GROUPS = `gay gays lesbian lesbians queer trans transgender lgbt lgbtq muslim muslims islam jew jews jewish hindu hindus
  sikh sikhs christians catholics atheist atheists blacks whites arab arabs mexicans immigrant immigrants refugee refugees`;

const NEGATED_VERBS = "do does did is are was were has have had ca wo could would should ai".split(" ");

/** What a word or phrase is read as. An empty reading drops it. */
export const STAND_INS: ReadonlyMap<string, string> = new Map([
  ...EMOJI.flatMap(([reading, list]) => list.split(" ").map((emoji) => [emoji, reading] as const)),
  ...SLANG.flatMap(([reading, list]) => list.split(", ").map((phrase) => [phrase, reading] as const)),
  ...FOR_FORCE.split(", ").map((phrase) => [phrase, ""] as const),
  ...BEFORE_STUFF.split(" ").map((word) => [`${word} shit`, `${word} stuff`] as const),
  ...NEGATED_VERBS.map((verb) => [`${verb}nt`, `${verb}n't`] as const),
  ...GROUPS.split(/\s+/).map((group) => [group, ""] as const),
  ["no cap", ""],
  ["cannot", "can't"],
  ["im", "i'm"],
  ["u", "you"],
  ["hrs", "hours"],
  ["hr", "hour"],
  ["mins", "minutes"],
]);

/** Swear words that say nothing of mood when they open a clause on their own, as in "Fuck, that was good". */
export const EXCLAMATIONS: ReadonlySet<string> = new Set(["fuck", "shit", "hell", "crap", "bitch", "bitches"]);

/** After one of those, these start the clause proper. */
export const OPENERS: ReadonlySet<string> = new Set(
  "i i'm i've i'll we we're it man dude bro just what how".split(" "),
);
