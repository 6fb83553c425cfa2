// Model-written and model-labelled lines for what the training tweets have too little of: negation, contrast, swearing
// for force, today's idiom, and talk with a business. Every subject turns up in all three classes, so that none takes on a mood.
import type { Sentiment } from "../../../shared/model/post.ts";
import type { Random } from "../random.ts";

export interface Labelled {
  text: string;
  label: Sentiment;
}

const FILLERS = new Map(
  Object.entries({
    good: "good|great|happy|fun|nice|impressive|helpful|amazing|funny|cool|pleasant|exciting|fair|acceptable|worth it|ok",
    great: "great|amazing|brilliant|awesome|excellent|wonderful|lovely|perfect|so good|fantastic|beautiful|incredible",
    bad: "bad|terrible|awful|boring|horrible|disappointing|annoying|painful|ugly|rude|stupid|useless|a mess|a disaster",
    glad: "happy|impressed|pleased|satisfied|excited|amused|proud|a fan|thrilled|comfortable",
    upset: "sad|angry|worried|disappointed|upset|mad|scared|unhappy|bored|sorry|annoyed|stressed",
    like: "like|love|enjoy|recommend|trust|appreciate|support|respect",
    it: "this|that|it|the film|this song|the game|today|the food|the show|my day|the update|the new album|the book|work",
    thing: "order|flight|train|parcel|bag|booking|refund|account|ticket|delivery|phone|internet|room|bus|seat|payment",
    staff: "staff|crew|agent|driver|team|support|customer service|rep|manager|service|call centre|app|website",
    long: "2 hours|3 hours|an hour|45 minutes|over an hour|5 days|two weeks|hours|90 min|4+ hours|days|all day|forever",
    place: "London|Boston|Dallas|the airport|the station|the store|Chicago|the hotel|the gate|the office|the desk",
    when: "today|tomorrow|tonight|this morning|next week|on Friday|yesterday|last night|now",
    oath: "shit|fuck|holy shit|damn|man|omg|wow",
    who: "black|white|asian|mexican|indian|chinese|african|disabled|old|young|christian|american",
    person: "man|woman|people|girl|guy|family|men|women",
    work: "this|this ad|this video|this song|this advert|the ending|this episode|the new album|this scene|her speech|the trailer|the finale|this cover|that set|this edit|the remake",
    product:
      "the app|this update|the game|my order|this phone|the new version|the website|the service|these headphones|the hotel|the course|this thing",
    cry: "😭|😭😭|😭😭😭|🥺|💀|😩|😭💀",
    wept: "I'm crying|I'm sobbing|I'm in tears|had me in tears|made me cry|I cried|not me crying|I teared up|tears",
    praise:
      "genius|brilliant|so good|perfect|beautiful|iconic|a masterpiece|so sweet|so cute|adorable|amazing|the best|everything|so clever|stunning|hilarious|elite|gorgeous|legendary|magical",
    scorn:
      "mid|trash|cringe|garbage|a flop|slop|a scam|a letdown|so bad|overrated|boring|lazy|a downgrade|pointless|pathetic|lame|dreadful|a mess|broken|the worst",
    filler: "bro|ngl|honestly|tbh|lowkey|literally|ok but|nah|omg|wait|y'all|fr|bruh|I swear|istg|no because",
    mate: "bitch|bitches|motherfucker|you bastard|mate|man|guys",
  }).map(([name, list]) => [name, list.split("|")]),
);

const TEMPLATES: Record<Sentiment, string> = {
  negative: `{it} is not {good}|{it} wasn't {good} at all|{it} isn't very {good}|not {good}|not {glad}|I'm not {glad}
    |I am not {glad} with {it}|I don't {like} {it}|I do not {like} {it}|can't {like} {it}|I didn't {like} {it} at all
    |nothing {good} about {it}|{it} is never {good}|{it} is {bad}|I'm so {upset}|{it} looked {great} but it was {bad}
    |I wanted to {like} {it} but it is {bad}|I used to {like} {it}, now it's {bad}|{it} is shit|fuck {it}|{it} is bullshit
    |{oath} {it} is {bad}|{it} could have been so much better|I no longer {like} {it}|{it} is far from {good}
    |been on hold for {long}|waiting {long} for my {thing}|still waiting for my {thing}|{long} and still no {thing}
    |my {thing} is delayed again|{thing} delayed {long}|you cancelled my {thing}|my {thing} was cancelled and nobody told me
    |you lost my {thing}|stuck at {place} for {long}|no one is answering the phone|still no response from your {staff}
    |your {staff} hung up on me|can't get through to your {staff}|your {staff} is not working|the {staff} keeps crashing
    |I was charged twice for my {thing}|why is my {thing} late again?|why does it take {long} to get a {thing}?
    |where is my {thing}? it's been {long}|the {staff} was {bad}|called 3 times and no answer|I want my money back
    |missed my {thing} because of your {staff}|you just lost a customer|last time I use your {staff}|sitting at {place} for {long}
    |my {thing} never arrived|{thing} is {long} late|no apology and no explanation|I was told {long} ago and still nothing
    |how is this {good}?|what is going on with your {staff}?|get your act together|seriously? another delay?|stranded at {place}
    |my {thing} arrived damaged|I keep getting an error on your {staff}|I already tried that and it didn't work
    |thanks for ruining my {thing}|thanks for making me wait {long}|great, another delay|that doesn't help me|unacceptable
    |I paid extra for my {thing} and didn't get it|your {staff} refused to help|nobody at {place} knows anything
    |please fix your {staff}|do better|is it too much to ask for a {thing} on time?|keep getting disconnected
    |{filler} {work} is {scorn}|{work} is {scorn} {cry}|{scorn} {cry}|{product} is {scorn}|why is {product} so {bad} {cry}
    |{filler} {product} is {bad} now|{work} is not {praise}, it's {scorn}|{work} was meant to be {praise} but it's {scorn}
    |{product} used to be {great}|{product} was {great} until they changed it|lol {work} is {scorn}|how is {work} this {bad}
    |I wish {product} was {good}|{product} would be {great} if it worked|people call {work} {praise}? it's {scorn}
    |{wept}, my {thing} is cancelled again|I'm so {upset} {cry}|worse than {work} from last year|{product} stopped working {when}`,
  neutral: `{it} is on {when}|{it} starts {when}|I'm at {place}|going to {place} {when}|{it} is not {when}|I don't know yet
    |I'm not at {place} {when}|I'm not {upset}, just asking|I don't hate {it}|{it} isn't {bad}, just different|not sure yet
    |{oath} {it} is on {when}|{oath} I'm at {place}|that's a big ass {thing}|{it} is {when} {mate}|got stuff to do {when}
    |I am a {who} {person}|{who} {person} at {place}|the {thing}|my {thing}|{place}|{it}
    |how do I change my {thing}?|can I add a name to my {thing}?|is there a {thing} to {place} {when}?|sent you a DM
    |what time does the {staff} open {when}?|my {thing} number is 1234|can you follow me so I can DM?|I have a {thing} {when}
    |do you offer a {thing} for students?|is my {thing} on time {when}?|can you help me with my {thing}?|just sent the details
    |where can I find my {thing} number?|does the {thing} take {long}?|I spoke to the {staff} {when}|any plans to come to {place}?
    |who do I contact about a {thing}?|I need to update my {thing} please|yes, it is the {thing} from {place}|ok will do
    |the {staff} said to check {when}|new {thing} to {place} announced|could you check my {thing} please?|I'll be there in {long}
    |hi, quick question about my {thing}|is it possible to move my {thing} to {when}?|the {staff} is at {place} {when}
    |{filler} {work} is out {when}|{filler} who made {work}|where can I find {work}|is {product} out {when}?|{filler} I'm at {place}
    |watching {work} {when}|has anyone tried {product}?|{filler} what is {work} about|{work} is from last year|I use {product} at {place}`,
  positive: `{it} is {great}|I {like} {it}|I'm so {glad}|{it} did not disappoint|{it} never disappoints|{it} wasn't {bad} at all
    |{it} is not {bad}, it's {great}|I'm not {upset} anymore|no regrets|I don't regret {it} at all|can't stop smiling
    |I thought {it} would be {bad} but it was {great}|I was {upset} but {it} is {great}|nothing beats {it}|can't get enough of {it}
    |{it} never fails to make me smile|never been happier|couldn't ask for a better {staff}|can't thank you enough
    |{oath} {it} is {great}|{oath} I love {it}|love you {mate}|happy birthday {mate}|we won {mate}|that's a good ass {thing}
    |{it} is so good I'm crying|crying, {it} is {great}|{it} is insanely good|{it} is ridiculously good|{it} is sick, love it
    |thanks for sorting out my {thing}|thank you for the quick response|your {staff} was {great}|got my {thing}, thank you
    |my {thing} arrived early|shout out to the {staff} at {place}|{thing} was late but the {staff} was {great}|thanks for the help
    |all sorted now, thanks|you found my {thing}, thank you so much|{great} {thing} to {place} {when}|appreciate it|thank you
    |{filler} {work} is {praise}|{work} is {praise} {cry}|{praise} {cry}|{filler} {praise} {cry}|{work} {wept}|{wept} {cry} {praise}
    |{work} had me in tears|{work} made me cry {cry}|{wept}, {work} is {praise}|why is {work} so {great} {cry}|{product} is {great}
    |how is {work} this {great}|I can't stop watching {work}|{work} is so much better than last year's|I need more of {work}
    |thought {product} would be {scorn} but it's {great}|{work} is not {scorn}, it's {praise}|{work} gave me goosebumps
    |{product} has never let me down|never seen anything as {great} as {work}|I can't believe how {great} {work} is`,
};

/** `each` lines from every template. */
export function madeUpPosts(each: number, random: Random): Labelled[] {
  const fill = (template: string): string =>
    template.trim().replace(/\{(\w+)\}/g, (_, name) => random.pick(FILLERS.get(name) as string[])) +
    random.pick(["", "", "."]);
  return Object.entries(TEMPLATES).flatMap(([label, templates]) =>
    templates
      .split("|")
      .flatMap((template) => Array.from({ length: each }, () => ({ text: fill(template), label: label as Sentiment }))),
  );
}
