// Control characters and direction overrides in a post could rewrite the screen or disguise a line.
const UNSAFE = /[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu;

export const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

export const harmless = (text: string): string => text.replace(UNSAFE, escaped);

let collectionOption = "";

/** From now on, a command that a message suggests names this collection, so that it can be typed as it stands. */
export function suggestCommandsFor(option: string): void {
  collectionOption = ` ${option}`;
}

export const withCollectionOption = (command: string): string => command + collectionOption;

/** Completes each command that a message quotes. */
export const withQuotedCommandsWhole = (message: string): string =>
  message.replace(/"(tattletale [^"]+)"/g, (_, command) => `"${withCollectionOption(command)}"`);

/** Progress and messages, on stderr. */
export function say(message: string): void {
  process.stderr.write(`${harmless(withQuotedCommandsWhole(message))}\n`);
}

/** The same, where a progress bar may be on the line. */
export function sayOverProgress(message: string): void {
  if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  say(message);
}

/** A result, on stdout. */
export function print(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

/** The escapes that `print` adds are JSON's own, so the value reads back unchanged. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}
