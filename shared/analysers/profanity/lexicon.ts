import { wordsOf } from "../text/english.ts";

const joined = (stems: string, endings: string): string =>
  wordsOf(stems)
    .flatMap((stem) => [stem, ...wordsOf(endings).map((ending) => stem + ending)])
    .join(" ");

const FUCK_ENDINGS = "s z ed er ers erz ing in ings ins n a as az ah ahs uh uhs";

/**
 * Each swear word's plain form, its other forms, and slang spellings that count unless they are written as a name.
 * The commonest come first, because a masked word such as `s***` is read as the first that fits.
 */
export const SWEAR_WORDS: readonly (readonly [plain: string, forms?: string, slang?: string])[] = [
  [
    "fuck",
    `${joined("fuck fck fvck fxck fcuk phuck fucc fuxk", FUCK_ENDINGS)} fuckery fuckable fuk fuks fuked fuker fukin fuking
     fukn fukk fukked fukker fukkin fukking fkn fkin fking fked fker fkers fuq dafuq dafuk f'ing f'in f'n f'ed f'd f-ing
     f-in f-ed effing effin`,
    `${joined("fuk fukk fuq fux phuk feck fack fook fawk fock", FUCK_ENDINGS)} fk fuc fuku fugged fugger fuggin fugging`,
  ],
  [
    "shit",
    "shits shitted shitting shittin shitty shittier shittiest shitter shitters shite shitey shitless",
    "shat sht shiz shiat shiet",
  ],
  ["damn", "damned damnit dammit damnedest damndest", "damm dayum damit dam'n dmn dmnit"],
  [
    "bitch",
    "bitches bitched bitching bitchin bitchy bitchier bitchiest biatch biotch beyotch",
    "bich betch betches btch btches bish bishes biches beotch beeotch beyoch",
  ],
  ["ass", "asses assed", "azz azzes"],
  ["hell", "hellhole hellyeah hellyes hellno"],
  ["piss", "pissed pisses pissing pissin pisser pissy pissoff"],
  ["cunt", "cunts cunty cunting", "cnt cnts"],
  ["dick", "dicks dicked dicking dickish dickless", "dik diks dck dlck dlcks dikk"],
  ["cock", "cocks", "cawk cawks kock cck"],
  ["crap", "crappy crappier crappiest crapped crapping crapper"],
  ["asshole", "assholes arsehole arseholes a-hole a-holes ahole aholes asswhole", "ashole"],
  ["bullshit", "bullshits bullshitted bullshitting bullshittin bullshitter bullshitters"],
  [
    "motherfucker",
    `${joined("motherfuck mothafuck muthafuck", FUCK_ENDINGS)} mofo mofos mofoes mfer mfers mf'er mf'ers mfing mf'ing`,
    "mf mfs",
  ],
  ["goddamn", "goddamned goddam goddamnit goddammit"],
  ["pussy", "pussies pussys", "pussie pusy"],
  ["whore", "whores whored whoring whorish"],
  ["slut", "sluts slutty sluttier sluttiest", "slt"],
  ["bastard", "bastards"],
  ["twat", "twats twatted"],
  ["wank", "wanks wanked wanking wanker wankers wanky", "wnk"],
  ["arse", "arses arsed"],
  ["prick", "pricks"],
  ["hoe", "hoes ho"],
  ["tits", "titty titties", "tiddies"],
  ["bollocks", "bollock bollocking bollocked bollox"],
  ["bugger", "buggers buggered"],
  ["douche", "douches douchey douchebag douchebags"],
  ["skank", "skanks skanky"],
  ["jizz", "jizzed jizzing"],
  ["cocksucker", "cocksuckers cocksucking cocksuck cocksucka cocksuckas"],
  ["blowjob", "blowjobs"],
  ["bellend", "bellends"],
  ["knobhead", "knobheads nobhead nobheads"],
  ["tosser", "tossers"],
  ["thot", "thots"],
  ["son of a bitch", "sonofabitch sumbitch s.o.b"],
  ...wordsOf(`dumbass jackass badass smartass fatass kickass`).map((word) => [word, `${word}es`] as const),
  ...wordsOf(`asshat asswipe dickhead dipshit shithead shithole shitshow shitstorm gobshite clusterfuck fuckboy fucktard
    fuckwit`).map((word) => [word, `${word}s`] as const),
  ...wordsOf("horseshit dogshit batshit apeshit shitfaced wtf stfu gtfo ffs omfg lmfao fml idgaf").map(
    (word) => [word] as const,
  ),
  ["nigga", "niggas niggaz niggah niggahs", "nicca niccas"],
  ["nigger", "niggers"],
  ["faggot", "faggots fag fags faggy", "fagot fagget faggit"],
  ["retard", "retards retarded"],
  ["dyke", "dykes"],
  ["chink", "chinks"],
  ["tranny", "trannies"],
  ...wordsOf("wetback raghead towelhead beaner").map((word) => [word, `${word}s`] as const),
  ["spic", "spics"],
  ["kike", "kikes"],
  ["paki", "pakis"],
  ["gook", "gooks"],
];

/** Phrases that count once, under the word given. Their words are lemmas or plain forms. */
export const SWEAR_PHRASES: readonly (readonly [phrase: string, plain: string])[] = [
  ["son of a bitch", "son of a bitch"],
  ["son of bitch", "son of a bitch"],
  ["mother fuck", "motherfucker"],
  ["god damn", "goddamn"],
  ["bull shit", "bullshit"],
  ["ass hole", "asshole"],
  ["dumb ass", "dumbass"],
  ["cock sucker", "cocksucker"],
  ["blow job", "blowjob"],
  ["jerk off", "jerk off"],
  ["sod off", "sod off"],
];

/** Names and idioms in which a listed word is innocent. */
export const INNOCENT_PHRASES: readonly string[] = `
  moby dick, spotted dick, philip k dick, dick van dyke, dick cheney, dick clark, dick tracy, dick grayson, dick vitale,
  dick durbin, dick wolf, dick smith, dick whittington, dick turpin, dick sporting, dick and jane, tom dick and harry,
  van dyke, pussy cat, pussy willow, pussy riot, pussy galore, cock fight, cock a doodle, cock and bull, cock of the walk,
  cock robin, spatch cock, blue tits, coal tits, spic and span, chink in, chink of, pin prick, finger prick, skin prick, fire retard,
  hell kitchen, hell angel, hell on wheel, hell in a cell, highway to hell, bat out of hell, hell or high water,
  hell hath, road to hell, hell bent, hell canyon, plymouth hoe, garden hoe, hoe down, row to hoe, bastard sword,
  come hell, hell on earth, drag me to hell, hoover damn
`
  .split(",")
  .map((phrase) => phrase.trim());

/** Innocent words that the dictionary lacks, and that would pass for a misspelling. */
export const LOOKALIKE_WORDS: readonly string[] = wordsOf(
  "shiite shiites shitzu shitzus shitake shitakes phuc tist psis wakn",
);

/** Forms that turn up inside innocent words and names. In a compound they count only beside `INSULT_PARTS` or `LEAD_INS`. */
export const WEAK_FORMS: ReadonlySet<string> = new Set(
  wordsOf(`ass asses assed azz arse arses arsed hell dick dicks dicked cock cocks crap piss prick pricks tits fag fags
    shite wank douche douches bugger tosser retard retards`),
);

/** Forms too short or too like other words to be looked for in a compound, behind a mask or in a slip. */
export const WHOLE_FORMS: ReadonlySet<string> = new Set(
  wordsOf(`ho hoe hoes dyke dykes chink chinks spic spics kike kikes paki pakis gook gooks thot thots ffs fml ahole aholes
    fuk fuks fuq fuked fuker fukin fuking fukn fked fker fkers fkin fking fkn effin effing mfer mfers mfing mofo beaner`),
);

/** No innocent English word or well-known name holds one of these. */
export const SURE_STEMS = /f[uvx]ck|fcuk|phuck|fck(?![aou])|bitch|bullshit|asshole|goddamn|faggot|cocksuck/;

/** Words that are still unmistakable with one wrong letter. "Wanking" is not: it is one letter from a slip for "walking". */
export const UNLIKE_OTHER_WORDS: ReadonlySet<string> = new Set(
  wordsOf("fucking asshole bastard bullshit goddamn dumbass motherfucker cocksucker"),
);

/** Words that are also looked for in a compound with two letters swapped or a vowel dropped. */
export const SLIPPED_IN_COMPOUNDS: ReadonlySet<string> = new Set(wordsOf("fuck fucking shit bitch cunt dick damn"));

export const INSULT_PARTS: ReadonlySet<string> = new Set(
  wordsOf(`bag bags bandit big brain breath cheap clown crazy dumb eater face faced faces fat grown half hat head headed
    heads hole holes holy kick kiss kisser kissing lame lard lazy licker lickers licking load munch muncher off punk
    rider slap smart smoker stain stupid suck sucker suckers sucking tard trash ugly wad weasel whooping wipe wise`),
);

export const LEAD_INS: ReadonlySet<string> = new Set(
  wordsOf("a an as his her like my of oh that the this to ur what you your"),
);

export const ENDINGS: ReadonlySet<string> = new Set(
  wordsOf("s z es ez ed er ers ing y ish less ness like ful fest tastic zilla up u em"),
);

/** The only words of one or two letters that a hashtag is cut into. */
export const SHORT_WORDS: ReadonlySet<string> = new Set(
  wordsOf("a i u am an as at be by do go he if im in is it me my no of oh on or so to up ur us we ya yo"),
);
