// Chooses the words and parts of words that a model has a vector for, in any language but English.
import { piecesOf, plainPiece, UNSPACED, WORD_START } from "../../../shared/analysers/sentiment/tokens.ts";

/** Each entry, commonest first, with the spelling that the teacher is shown. */
export type Vocabulary = Map<string, string>;

const MOST_OWN_WORDS = 9_000;
const MOST_ENTRIES = 21_000;

function commonestFirst(items: Iterable<string>, least: number): string[] {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count >= least)
    .sort(([, a], [, b]) => b - a)
    .map(([item]) => item);
}

const runsOf = (entry: string): string[] => {
  const size = UNSPACED.test(entry) ? 1 : Math.min(4, entry.length);
  return Array.from({ length: entry.length - size + 1 }, (_, at) => entry.slice(at, at + size));
};

/** The words of the posts, then the encoder's pieces that are spelt as this language spells. */
export function vocabularyOf(texts: readonly string[], encoderPieces: readonly string[]): Vocabulary {
  const vocabulary: Vocabulary = new Map();
  const spellings = new Set<string>();
  const pieces = texts.flatMap(piecesOf);
  const entryOf = (piece: string): string => (UNSPACED.test(piece) ? piece : WORD_START + plainPiece(piece));
  for (const piece of commonestFirst(pieces, 2))
    if (!UNSPACED.test(piece) && vocabulary.size < MOST_OWN_WORDS && !vocabulary.has(entryOf(piece)))
      vocabulary.set(entryOf(piece), /^\p{L}/u.test(piece) ? piece : plainPiece(piece));
  for (const entry of [...new Set(pieces)].map(entryOf))
    for (let at = 0; at < entry.length; at++)
      for (const size of [1, 2, 3, 4]) spellings.add(entry.slice(at, at + size));

  const isUnspaced = pieces.filter((piece) => UNSPACED.test(piece)).length > pieces.length / 4;
  for (const piece of encoderPieces) {
    const spelling = piece.replace(WORD_START, "");
    const [plain, ...more] = piecesOf(spelling);
    if (!plain || more.length > 0 || !/^\p{L}/u.test(plain) || UNSPACED.test(plain) !== isUnspaced) continue;
    const entry = piece.startsWith(WORD_START) || isUnspaced ? entryOf(plain) : plainPiece(plain);
    if (!vocabulary.has(entry) && runsOf(entry).every((run) => spellings.has(run))) vocabulary.set(entry, plain);
    if (vocabulary.size >= MOST_ENTRIES) break;
  }
  return vocabulary;
}
