/**
 * JSON has no arrays of doubles and no NaN. Each is written as a string that starts with "$", and the user's own
 * such strings get a second one. docs/runs.md fixes this as a part of format 1.
 */
const MARK = '$';

/** A line of JSON, then the doubles that it refers to. Every platform that VS Code runs on is little-endian. */
export function pack(value: unknown): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  let doubles = 0;
  const json = JSON.stringify(value, (_key, part: unknown) => {
    if (typeof part === 'string') return part.startsWith(MARK) ? MARK + part : part;
    if (typeof part === 'number') return Number.isFinite(part) ? part : MARK + part;
    if (!(part instanceof Float64Array)) return part;
    arrays.push(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
    doubles += part.length;
    return `${MARK}${doubles - part.length}:${doubles}`;
  });
  return [Buffer.from(`${json}\n`), ...arrays];
}

export function unpack(bytes: Buffer): unknown {
  const start = bytes.indexOf('\n') + 1;
  return JSON.parse(bytes.toString('utf8', 0, start), (_key, part: unknown) => {
    if (typeof part !== 'string' || !part.startsWith(MARK)) return part;
    const rest = part.slice(MARK.length);
    if (rest.startsWith(MARK)) return rest;
    if (!rest.includes(':')) return Number(rest);
    const [from, to] = rest.split(':').map((index) => start + Float64Array.BYTES_PER_ELEMENT * Number(index));
    return new Float64Array(new Uint8Array(bytes.subarray(from, to)).buffer);
  });
}
