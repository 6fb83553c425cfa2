import type { Location, Mood } from "../model/post.ts";

export type Address = Pick<Location, "country" | "region" | "county" | "locality" | "postal_code">;

/** What each outside service is sent, and what it gives back. */
export interface Exchanges {
  /** A link, and where it ends. */
  urls: { request: string; result: string };
  places: { request: { lat: number; lon: number }; result: Address };
  sentiment: { request: { text: string; lang: string }; result: Mood };
}

export type ServiceName = keyof Exchanges;
export type ServiceRequest<Name extends ServiceName> = Exchanges[Name]["request"];
export type ServiceResult<Name extends ServiceName> = Exchanges[Name]["result"];

/** Null where the service has no result and never will; undefined where the request is worth sending again. */
export type Reply<Name extends ServiceName> = ServiceResult<Name> | null | undefined;

export interface Service<Name extends ServiceName> {
  /** The most requests that one call takes. */
  readonly batchSize: number;
  /** How many units a request is billed as, where that can be more than one. */
  unitsOf?(request: ServiceRequest<Name>): number;
  /** One reply for each request, in order. It keeps to the service's rate limit. An outage is an `UnavailableError`. */
  call(requests: readonly ServiceRequest<Name>[], signal?: AbortSignal): Promise<Reply<Name>[]>;
}

/** Outside services. Each is loaded when first opened, and throws `UnavailableError` if it is not configured. */
export type Services = { [Name in ServiceName]: () => Promise<Service<Name>> };
