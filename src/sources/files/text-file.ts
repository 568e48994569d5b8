import { closeSync, fstatSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, isAbsolute, relative, resolve, sep } from 'node:path';
import { error, ProblemError } from '../../core/problem';
import { LIMITS } from '../limits';
import type { Access } from '../source';

/** Small enough for a piece's rows to die young. */
const PIECE_BYTES = 1 << 16;
const TAIL_BYTES = 256;
const LF = 10;
const CR = 13;

/** A mistake at a line of a data file. `key` is the scenario's key that can settle it. */
export function faultAt(file: string, line: number, code: string, message: string, key = 'path'): ProblemError {
  const origin = { file, line, column: 1 };
  return new ProblemError(error(code, [key], `${basename(file)}, line ${line}: ${message}`, { origin }));
}

export function fileFault(code: string, message: string, key = 'path'): ProblemError {
  return new ProblemError(error(code, [key], message));
}

function isUnder(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return path !== '..' && !path.startsWith(`..${sep}`) && !isAbsolute(path);
}

/** The absolute path of a data file that exists and may be read. */
export function locate(path: string, { folder, confinedTo }: Access): string {
  const file = resolve(folder, path);
  const outside = fileFault('needs-trust', `"${path}" is outside the workspace. Trust the workspace to read it.`);
  // Before the disk is touched: that would tell what exists, and on Windows a path can name another host.
  if (confinedTo && !confinedTo.some((root) => isUnder(root, file))) throw outside;
  try {
    const real = realpathSync(file);
    if (confinedTo && !confinedTo.some((root) => isUnder(realpathSync(root), real))) throw outside;
    const stats = statSync(real);
    if (!stats.isFile())
      throw fileFault('not-a-file', `"${path}" is not a regular file. Name a CSV or JSON Lines file.`);
    if (stats.size > LIMITS.fileBytes) {
      throw fileFault('data-too-large', `"${path}" is over ${LIMITS.fileBytes / 2 ** 30} GB. Export a shorter span.`);
    }
    closeSync(openSync(real, 'r'));
    return file;
  } catch (cause) {
    if (cause instanceof ProblemError) throw cause;
    const { code } = cause as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') {
      throw fileFault('missing-file', `The data file "${path}" does not exist (looked for ${file}). Correct the path.`);
    }
    throw fileFault('unreadable-file', `"${path}" cannot be read (${code}). Check its name and permissions.`);
  }
}

/** UTF-8 text in pieces of whole lines, each ended by a line feed. After its end it can be read on, if it grows. */
export class TextFile {
  /** Bytes handed out so far. */
  private offset = 0;
  private readonly fd: number;
  /** The last bytes handed out. */
  private tail = Buffer.alloc(0);
  private buffer = Buffer.allocUnsafe(PIECE_BYTES);

  /** @param growing A last line with no end is still being written, and is held back. */
  constructor(
    readonly file: string,
    readonly growing = false,
  ) {
    this.fd = openSync(file, 'r');
  }

  /** The next piece, which starts at `line`; undefined at the end. */
  next(line: number): string | undefined {
    const size = readSync(this.fd, this.buffer, 0, this.buffer.length, this.offset);
    const bytes = this.buffer.subarray(0, size);
    const atEnd = size < this.buffer.length;
    // A carriage return in the last byte may be half of a CRLF.
    const end = atEnd && !this.growing ? size : bytes.lastIndexOf(LF) + 1 || bytes.subarray(0, -1).lastIndexOf(CR) + 1;
    if (end === 0 && atEnd) return undefined;
    if (end === 0) {
      if (size >= LIMITS.rowBytes)
        throw faultAt(this.file, line, 'row-too-long', 'it is over 1 MB long. Put each row on a line of its own.');
      this.buffer = Buffer.allocUnsafe(2 * size);
      return this.next(line);
    }
    let text = bytes.toString('utf8', 0, end);
    if (this.offset === 0) {
      if (text.slice(0, 16).includes('\0')) {
        throw faultAt(
          this.file,
          1,
          'not-text',
          'this is not UTF-8 text: it may be UTF-16, compressed or a workbook. Save it as CSV or JSON Lines in UTF-8.',
        );
      }
      text = text.replace(/^\uFEFF/, '');
    }
    this.offset += end;
    this.tail = Buffer.from(bytes.subarray(Math.max(0, end - TAIL_BYTES), end));
    if (text.includes('\r')) text = text.replace(/\r+\n|\r/g, '\n');
    return text.endsWith('\n') ? text : `${text}\n`;
  }

  /** Whether there is anything to read yet. */
  hasLine(): boolean {
    const found = this.next(1) !== undefined;
    this.rewind();
    return found;
  }

  rewind(): void {
    this.offset = 0;
    this.tail = Buffer.alloc(0);
  }

  /** Whether its path now names another file, as after log rotation. */
  isReplaced(): boolean {
    return statSync(this.file, { throwIfNoEntry: false })?.ino !== fstatSync(this.fd).ino;
  }

  /** Whether what was last read is no longer where it was: the file was cut short, or written anew. */
  isRewritten(): boolean {
    const now = Buffer.alloc(this.tail.length);
    readSync(this.fd, now, 0, now.length, this.offset - now.length);
    return !now.equals(this.tail);
  }

  close(): void {
    closeSync(this.fd);
  }
}
