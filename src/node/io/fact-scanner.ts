// Finds the facts in the JSON of a run or a batch without parsing it. Whether it is valid is left to the parser.
const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** `start` is the fact's place in the file, and `batch` is undefined in a file that is one batch. */
export type OnFact = (bytes: Uint8Array, start: number, batch: number | undefined) => void;

const isBlank = (bytes: Buffer): boolean => bytes.every((byte) => byte <= 0x20);
/** Whether the text so far ends where the list under that key begins. */
const opensList = (tail: Buffer, key: string): boolean =>
  new RegExp(`[{,]\\s*"${key}"\\s*:\\s*\\[$`).test(tail.toString('latin1'));

/** Hands over each fact, and returns the JSON with its lists of facts left empty. */
export function withoutFacts(chunks: Iterable<Buffer>, onFact: OnFact): Buffer {
  const rest: Buffer[] = [];
  /** What earlier chunks had of the fact in hand. */
  let carried: Buffer[] = [];
  let before: Buffer = Buffer.alloc(0);
  let [level, offset, batch, factCount] = [0, 0, 0, 0];
  let [isInString, isEscaped, isInBatches] = [false, false, false];
  /** The level inside a list of facts, or 0 outside one. */
  let factLevel = 0;
  for (const chunk of chunks) {
    let from = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (isInString) {
        isInString = isEscaped || byte !== QUOTE;
        isEscaped = !isEscaped && byte === BACKSLASH;
      } else if (byte === QUOTE) {
        isInString = true;
      } else if (byte === OPEN_OBJECT) {
        level++;
      } else if (byte === CLOSE_OBJECT) {
        level--;
      } else if (byte === OPEN_LIST) {
        if (++level !== 2 && !(level === 4 && isInBatches)) continue;
        const tail = Buffer.concat([before, chunk.subarray(Math.max(at - 100, 0), at + 1)]);
        if (level === 2) isInBatches = opensList(tail, 'batches');
        if (!opensList(tail, 'facts')) continue;
        rest.push(Buffer.from(chunk.subarray(from, at + 1)));
        [factLevel, factCount, from] = [level, 0, at + 1];
      } else if (byte === COMMA || byte === CLOSE_LIST) {
        if (factLevel && level === factLevel) {
          const own = chunk.subarray(from, at);
          const bytes = carried.length ? Buffer.concat([...carried, own]) : own;
          if (factCount++ || byte === COMMA || !isBlank(bytes))
            onFact(bytes, offset + at - bytes.length, isInBatches ? batch : undefined);
          carried = [];
          if (byte === COMMA) from = at + 1;
          else [from, factLevel] = [at, 0];
        } else if (level === 2 && isInBatches) {
          if (byte === COMMA) batch++;
          else isInBatches = false;
        }
        if (byte === CLOSE_LIST) level--;
      }
    }
    (factLevel ? carried : rest).push(Buffer.from(chunk.subarray(from)));
    before = Buffer.concat([before, chunk.subarray(-100)]).subarray(-100);
    offset += chunk.length;
  }
  return Buffer.concat(rest);
}
