// The JSON of a large run is longer than the longest string that JavaScript allows, so it is parsed in pieces.
import { messageOf, Refusal } from '../../engine/refusal.ts';
import { decodeText } from '../../engine/documents/decode.ts';

const PIECE_BYTES = 200_000_000;
const MAX_LEVELS = 16;
const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,:[]{}');
const SPACES = new Set(Buffer.from(' \t\r\n'));

/** What stands between the commas of a list or an object, which is given without its brackets. */
function* membersOf(inside: Uint8Array): Generator<Uint8Array> {
  let [start, level] = [0, 0];
  for (let index = 0; index < inside.length; index++) {
    const byte = inside[index];
    if (byte === QUOTE) index = endOfString(inside, index);
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) level++;
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) level--;
    else if (byte === COMMA && level === 0) {
      yield inside.subarray(start, index);
      start = index + 1;
    }
  }
  if (inside.length) yield inside.subarray(start);
}

function endOfString(bytes: Uint8Array, start: number): number {
  let index = start + 1;
  while (index < bytes.length && bytes[index] !== QUOTE) index += bytes[index] === BACKSLASH ? 2 : 1;
  return index;
}

function trimmed(bytes: Uint8Array): Uint8Array {
  const isFilled = (byte: number): boolean => !SPACES.has(byte);
  return bytes.subarray(bytes.findIndex(isFilled), bytes.findLastIndex(isFilled) + 1);
}

function parse(bytes: Uint8Array, pieceBytes: number, level: number): unknown {
  const whole = bytes.length > pieceBytes && level < MAX_LEVELS ? trimmed(bytes) : undefined;
  const isList = whole?.[0] === OPEN_LIST;
  if (!whole || (!isList && whole[0] !== OPEN_OBJECT)) return JSON.parse(decodeText(bytes));
  if (whole.at(-1) !== (isList ? CLOSE_LIST : CLOSE_OBJECT)) throw new SyntaxError('Its end is cut off.');
  const members = membersOf(trimmed(whole.subarray(1, -1)));
  if (isList) return Array.from(members, (item) => parse(item, pieceBytes, level + 1));
  return Object.fromEntries(
    Array.from(members, (member) => {
      const colon = member.indexOf(COLON!, endOfString(member, member.indexOf(QUOTE!)));
      const [key] = Object.keys(JSON.parse(`{${decodeText(member.subarray(0, colon + 1))}0}`) as object);
      return [key, parse(member.subarray(colon + 1), pieceBytes, level + 1)];
    }),
  );
}

function orRefuse(read: () => unknown): unknown {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal('bad_json', `This is not valid JSON. ${messageOf(error)}`);
  }
}

export const parseJsonBytes = (bytes: Uint8Array, pieceBytes = PIECE_BYTES): unknown =>
  orRefuse(() => parse(bytes, pieceBytes, 0));

const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** For a short piece of a file whose encoding is known. */
export const parseUtf8Json = (bytes: Uint8Array): unknown => orRefuse(() => JSON.parse(UTF8.decode(bytes)));
