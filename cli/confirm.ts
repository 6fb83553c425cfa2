import { createInterface } from "node:readline/promises";
import { say } from "./output/terminal.ts";

/** Asks on stderr. Anything but a yes is a no, as is the end of the input. */
export async function isConfirmed(question: string): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr, prompt: `${question} [y/N] ` });
  prompt.prompt();
  const { value: answer = "", done } = await prompt[Symbol.asyncIterator]().next();
  prompt.close();
  if (done) say("");
  return /^y(es)?$/i.test(answer.trim());
}
