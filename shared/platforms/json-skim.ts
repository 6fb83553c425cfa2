// Checks that a line is a JSON object, and finds its members, several times faster than parsing it would: nothing is
// built. It gives up on whatever is unusual, so it never passes a line that `JSON.parse` refuses.

/** A line that passes has no more than these. */
const SKIM_LIMITS = { bytes: 32_000, stringBytes: 3000, containers: 1000, depth: 30, members: 256 };

const GIVEN_UP = -1;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
const COMMA = 0x2c;
const COLON = 0x3a;
const MINUS = 0x2d;
const PLUS = 0x2b;
const DOT = 0x2e;
const ZERO = 0x30;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const LETTER_E = 0x65;
const LETTER_U = 0x75;
// The words "null", "true" and "fals", as four bytes are read at once.
const NULL = 0x6c6c756e;
const TRUE = 0x65757274;
const FALS = 0x736c6166;

const setOf = (characters: string): Uint8Array =>
  new Uint8Array(256).map((_, byte) => Number(characters.includes(String.fromCharCode(byte))));
const DIGITS = setOf("0123456789");
const HEX_DIGITS = setOf("0123456789abcdefABCDEF");
const ESCAPES = setOf('"\\/bfnrt');

// The line is copied here and followed by zeros, which no rule takes. So nothing needs to look out for its end.
const bytes = Buffer.alloc(SKIM_LIMITS.bytes + 16);
const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const byteAt = (at: number): number => bytes[at] as number;
const isIn = (set: Uint8Array, at: number): number => set[byteAt(at)] as number;

let lastEscape = 0;

/** Each of these takes the start of a value, and gives the position after it. */
function afterString(start: number): number {
  for (let at = start + 1; ; ) {
    // Four bytes at once: each term sets the top bit of the first byte that is a quote, a backslash or below a space.
    const word = view.getInt32(at, true);
    const marks =
      (((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101) | (word - 0x20202020)) &
      ~word &
      0x80808080;
    if (marks === 0) {
      at += 4;
      continue;
    }
    at += (31 - Math.clz32(marks & -marks)) >> 3;
    if (byteAt(at) === QUOTE) return at - start > SKIM_LIMITS.stringBytes ? GIVEN_UP : at + 1;
    if (byteAt(at) !== BACKSLASH) return GIVEN_UP;
    lastEscape = at;
    if (byteAt(at + 1) !== LETTER_U) {
      if (!isIn(ESCAPES, at + 1)) return GIVEN_UP;
      at += 2;
    } else if (
      isIn(HEX_DIGITS, at + 2) &
      isIn(HEX_DIGITS, at + 3) &
      isIn(HEX_DIGITS, at + 4) &
      isIn(HEX_DIGITS, at + 5)
    )
      at += 6;
    else return GIVEN_UP;
  }
}

function afterDigits(start: number): number {
  let at = start;
  while (isIn(DIGITS, at)) at++;
  return at > start ? at : GIVEN_UP;
}

function afterNumber(start: number): number {
  let at = byteAt(start) === MINUS ? start + 1 : start;
  at = byteAt(at) === ZERO ? at + 1 : afterDigits(at);
  if (at !== GIVEN_UP && byteAt(at) === DOT) at = afterDigits(at + 1);
  if (at === GIVEN_UP || (byteAt(at) | 0x20) !== LETTER_E) return at;
  return afterDigits(byteAt(at + 1) === MINUS || byteAt(at + 1) === PLUS ? at + 2 : at + 1);
}

/** For the outer object and for those directly in it: each member's depth, the start and end of its name, and of its value. */
const FIELDS = 5;
const members = new Int32Array(FIELDS * SKIM_LIMITS.members);
let filled = 0;
/** Where the outer object's are in `members`. */
const outer = new Int32Array(SKIM_LIMITS.members);
let outerCount = 0;
let containers = 0;

function afterValue(at: number, depth: number): number {
  const first = byteAt(at);
  if (first === QUOTE) return afterString(at);
  const word = view.getInt32(at, true);
  if (word === NULL || word === TRUE) return at + 4;
  if (word === FALS) return byteAt(at + 4) === LETTER_E ? at + 5 : GIVEN_UP;
  if (first !== OPEN_OBJECT && first !== OPEN_LIST) return afterNumber(at);
  if (depth >= SKIM_LIMITS.depth || ++containers > SKIM_LIMITS.containers) return GIVEN_UP;
  return first === OPEN_OBJECT ? afterObject(at, depth + 1) : afterList(at, depth + 1);
}

/** Python puts one space after a comma or a colon. */
const afterMark = (at: number): number => (byteAt(at + 1) === SPACE ? at + 2 : at + 1);

function afterList(start: number, depth: number): number {
  if (byteAt(start + 1) === CLOSE_LIST) return start + 2;
  for (let at = start + 1; ; at = afterMark(at)) {
    at = afterValue(at, depth);
    if (at === GIVEN_UP) return at;
    if (byteAt(at) !== COMMA) return byteAt(at) === CLOSE_LIST ? at + 1 : GIVEN_UP;
  }
}

function afterObject(start: number, depth: number): number {
  if (byteAt(start + 1) === CLOSE_OBJECT) return start + 2;
  for (let name = start + 1; ; ) {
    const colon = byteAt(name) === QUOTE ? afterString(name) : GIVEN_UP;
    if (colon === GIVEN_UP || byteAt(colon) !== COLON) return GIVEN_UP;
    // An escape could spell any name.
    if (depth === 1 && lastEscape > name) return GIVEN_UP;
    const value = afterMark(colon);
    const end = byteAt(value) === QUOTE ? afterString(value) : afterValue(value, depth);
    if (end === GIVEN_UP) return end;
    if (depth <= 2) {
      if (filled === members.length) return GIVEN_UP;
      if (depth === 1) outer[outerCount++] = filled;
      members[filled++] = depth;
      members[filled++] = name + 1;
      members[filled++] = colon - 1;
      members[filled++] = value;
      members[filled++] = end;
    }
    if (byteAt(end) !== COMMA) return byteAt(end) === CLOSE_OBJECT ? end + 1 : GIVEN_UP;
    name = afterMark(end);
  }
}

const field = (member: number, index: number): number => members[member + index] as number;

function isNamed(member: number, name: string): boolean {
  const start = field(member, 1);
  if (field(member, 2) - start !== name.length) return false;
  for (let at = 0; at < name.length; at++) if (byteAt(start + at) !== name.charCodeAt(at)) return false;
  return true;
}

/** Whether the line is plainly a JSON object. The functions below then tell of it, until the next line is skimmed. */
export function skim(line: Buffer): boolean {
  if (line.length > SKIM_LIMITS.bytes || line[0] !== OPEN_OBJECT) return false;
  // Unlike `set`, this copies from shared memory as fast as from any other.
  bytes.fill(line, 0, line.length);
  view.setInt32(line.length, 0);
  filled = outerCount = containers = lastEscape = 0;
  return afterObject(0, 1) === line.length;
}

/** The outer object's member of this name. As in `JSON.parse`, it is the last if there are several. */
export function memberNamed(name: string): number | undefined {
  for (let at = outerCount - 1; at >= 0; at--) if (isNamed(outer[at] as number, name)) return outer[at];
  return undefined;
}

export const isText = (member: number | undefined): boolean =>
  member !== undefined && byteAt(field(member, 3)) === QUOTE;

export const holdsObject = (member: number | undefined): member is number =>
  member !== undefined && byteAt(field(member, 3)) === OPEN_OBJECT;

/** Whether a member is an object that has this name in it. An object's members are noted just before it is. */
export function holdsName(member: number | undefined, name: string): boolean {
  if (!holdsObject(member)) return false;
  for (let inner = member - FIELDS; inner >= 0 && field(inner, 0) === 2; inner -= FIELDS)
    if (isNamed(inner, name)) return true;
  return false;
}

export function valueIn(member: number | undefined): unknown {
  if (member === undefined) return undefined;
  const json = bytes.toString(undefined, field(member, 3), field(member, 4));
  return isText(member) && !json.includes("\\") ? json.slice(1, -1) : JSON.parse(json);
}
