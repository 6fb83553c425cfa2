/** An option's name as a command line has it: `placeBasis` is `--place-basis`. */
export const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (cap) => `-${cap.toLowerCase()}`)}`;

/** A message that names options, given the way that its reader writes them. */
type Wording = (option: (name: string) => string) => string;

/** Its `message` is for the command line, and the API words it again with the names of its parameters. */
export class UserError extends Error {
  readonly wordedWith: Wording;

  constructor(message: string | Wording, options?: ErrorOptions) {
    const wording = typeof message === "string" ? () => message : message;
    super(wording(flagOf), options);
    this.wordedWith = wording;
  }
}

/** A failure that the user can mend. Its message is shown as it is, with no stack trace (exit status 1). */
export class InputError extends UserError {}

/** A paid service may not be used any more this month. What was gathered until then is sound. */
export class CapError extends InputError {}

/** A command line that makes no sense (exit status 2). */
export class UsageError extends UserError {}

/** A full disk, or a service that is down or throttling. The work is sound, so it waits and is never dead-lettered. */
export class UnavailableError extends Error {}

/** Slow work has been given up because its worker is stopping. It stays queued. */
export class StoppedError extends UnavailableError {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** For where a failure only means "no", whatever its cause: the text is not JSON, or the file is not there. */
export function unlessThrown<Result>(compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch {
    return undefined;
  }
}
