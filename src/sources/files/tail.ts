import { breathe } from '../rows';
import { nameKey, type CellReader } from './cells';
import { surveyFile, type DataFile } from './data-file';
import type { Layout } from './layout';
import { RecordCleaner, type RecordSink } from './records';
import { TextFile } from './text-file';

export interface TailListener {
  /** A file is about to be read from its first row. */
  begin(layout: Layout): void;
  record: RecordSink;
  /** A bad row or cell was passed over. */
  fault(fault: Error): void;
}

/** The records of a file as it grows, and of each file that takes its place. */
export class Tail {
  private open?: { text: TextFile; reader: CellReader; cleaner: RecordCleaner };
  private layout?: Layout;

  constructor(
    private readonly locate: () => DataFile,
    private readonly listener: TailListener,
    private readonly signal?: AbortSignal,
  ) {}

  async read(): Promise<void> {
    if (this.open?.text.isRewritten()) this.close();
    if (this.open) {
      // Asked first, so that whatever was written before the rotation is read.
      const replaced = this.open.text.isReplaced();
      await this.drain();
      if (!replaced) return;
      this.close();
    }
    await this.reopen();
    await this.drain();
  }

  close(): void {
    this.open?.text.close();
    this.open = undefined;
  }

  private async drain(): Promise<void> {
    for (let batch = this.open?.reader.next(); batch; batch = this.open?.reader.next()) {
      this.open?.cleaner.clean(batch, this.open.reader.headers.length, this.listener.record);
      await breathe(this.signal);
    }
  }

  private async reopen(): Promise<void> {
    const source = this.locate();
    const text = new TextFile(source.file, true);
    try {
      if (!text.hasLine()) return text.close();
      const known = this.layout?.headers;
      let reader = source.format(text, known);
      // A new file's few rows settle less than the old one's many, so the layout stands while the columns do.
      if (!this.layout || !known!.every((name, i) => nameKey(name) === nameKey(reader.headers[i] ?? ''))) {
        this.layout = (await surveyFile(source, 'whole', this.signal)).layout;
        text.rewind();
        reader = source.format(text);
      }
      this.listener.begin(this.layout);
      this.open = { text, reader, cleaner: new RecordCleaner(source, this.layout, this.listener.fault) };
    } catch (cause) {
      text.close();
      throw cause;
    }
  }
}
