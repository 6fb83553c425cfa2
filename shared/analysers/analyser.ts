// The shape that every analyser has. `entries/` holds one file for each, and `registry.ts` lists them.
import type { Finding, JoinedPost, Versions } from "../model/messages.ts";
import type { Location, Mood, PlaceHints, Post, TextFeatures } from "../model/post.ts";
import type { Settings } from "../model/settings.ts";
import type { ServiceName, ServiceRequest, ServiceResult } from "../ports/services.ts";

/** The stages that run analysers: what each is given, and the columns that it may fill. */
interface Stages {
  sentiment: { given: Post; fills: Mood };
  geocode: { given: PlaceHints; fills: Location };
  profanity: { given: JoinedPost; fills: TextFeatures & Pick<Post, "urls"> };
}

export type Stage = keyof Stages;
export type Fields<S extends Stage> = Stages[S]["fills"];
/** What a stage is given of a post, with what the analysers before this one found. */
export type Input<S extends Stage> = Stages[S]["given"] & Partial<Fields<S>>;

export type ResultOf<Name extends ServiceName> = (request: ServiceRequest<Name>) => ServiceResult<Name> | undefined;

export interface ServiceCache {
  /** Whether the collection has ever called the service. */
  isInUse(name: ServiceName): Promise<boolean>;
  /** The cached results of some requests. With `mayCall`, the service is called for the rest. */
  lookUp<Name extends ServiceName>(
    name: Name,
    requests: ServiceRequest<Name>[],
    mayCall: boolean,
  ): Promise<ResultOf<Name>>;
}

export interface Context {
  settings: Settings;
  /** Whether the load was given `--entities`. */
  entities?: boolean;
  /** Left out where no outside service may be used. */
  services?: ServiceCache;
  /** Once this aborts, an analyser that takes minutes over a batch throws `StoppedError`. */
  stopping?: AbortSignal;
}

/** A figure that `npm run accuracy` gave, on `size` examples of the data named. */
export interface Accuracy {
  measure: string;
  percent: number;
  data: string;
  size: number;
  lang?: string;
}

/** How an analyser uses an outside service. `backfill` and `forget` give these functions stored posts. */
export interface ServiceUse<Name extends ServiceName, Given, Found> {
  name: Name;
  /** What one request is about, for messages: "short link". */
  subject: string;
  /** The columns that `requestsOf` and `resultsIn` read, so that expiry can find a result's posts in the lake. */
  reads: readonly string[];
  requestsOf(post: Given): ServiceRequest<Name>[];
  /** Null if the service gave nothing for this post. */
  apply(post: Given, resultOf: ResultOf<Name>): Found | null;
  /** Only where a result overwrites its request on the post: the values by which `forget` finds such results. */
  resultsIn?(post: Given): ServiceResult<Name>[];
}

export interface Analyser<S extends Stage, Column extends keyof Fields<S> = never> {
  /** Each post that it answers lists `name@version` in `analysed_by`, so neither may hold a space. */
  name: string;
  /** Change it whenever the same post could get another result. */
  version: string;
  stage: S;
  /** Of the analysers with one task, a post gets the first that answers it, and then those that `refine`. */
  task: string;
  refines?: true;
  columns: readonly (keyof Fields<S>)[] & readonly Column[];
  /** Left out if it takes any post. The geocode stage is not told a post's language. */
  languages?: S extends "geocode" ? never : readonly string[];
  /** The languages in which it counts swear words, where it takes posts of others too. */
  swearLanguages?: readonly string[];
  /** If set, it runs only when the settings have `"services": { TASK: PROVIDER }`. */
  provider?: string;
  /** Takes the place of that rule. */
  isChosen?(context: Context): boolean | Promise<boolean>;
  /**
   * One finding for each post, in order: null for no answer, or `failed` to set that post aside. It is never given an
   * empty batch. Import models and libraries here, so that they load only when a post needs them. One that runs a
   * model of the user's choice gives each finding an `analysed_by` of its own, as `name:MODEL@REVISION`.
   */
  analyse(posts: readonly Input<S>[], context: Context): Promise<Finding<Pick<Fields<S>, Column> & Versions>[]>;
  /** Its reasons, which the `analyse` command puts in `why`. */
  explain?(post: Input<S>, context: Context): Promise<object>;
  accuracy?: readonly Accuracy[];
  service?: ServiceUse<ServiceName, Input<S>, Pick<Fields<S>, Column>>;
}

export const analyser = <S extends Stage, Column extends keyof Fields<S>>(
  entry: Analyser<S, Column>,
): Analyser<S, Column> => entry;

export const isNamedIn = (settings: Settings, { task, provider }: { task: string; provider?: string }): boolean =>
  provider !== undefined && settings.services?.[task] === provider;

/** An analyser that calls a service when the settings name it. Results in the cache apply whatever the settings say. */
export function serviceAnalyser<S extends Stage, Column extends keyof Fields<S>, Name extends ServiceName>(
  entry: Omit<Analyser<S, Column>, "isChosen" | "analyse" | "service">,
  service: ServiceUse<Name, Input<S>, Pick<Fields<S>, Column> & Versions>,
): Analyser<S, Column> {
  return {
    ...entry,
    service: service as Analyser<S, Column>["service"],
    isChosen: ({ settings, services }) => !!services && (isNamedIn(settings, entry) || services.isInUse(service.name)),
    async analyse(posts, { settings, services }) {
      const resultOf = await services?.lookUp(
        service.name,
        posts.flatMap(service.requestsOf),
        isNamedIn(settings, entry),
      );
      return posts.map((post) => (resultOf ? service.apply(post, resultOf) : null));
    },
  };
}
