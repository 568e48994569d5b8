import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { analyse } from '../../src/scenario/analyse';
import type { Access } from '../../src/sources/source';

export const BANDIT = `environment:
  type: templates
  arms:
    T0: { cvr: 0.05, price: 50 }
    T1: { cvr: 0.12, price: 60 }
policy: { type: linucb }
`;

export const STREAM = `stream:
  metrics:
    latency: { type: normal, mean: 100, sd: 1 }
    errors: { type: poisson, rate: 4 }
`;

export const ON_FILE = 'data: { type: csv, path: shop.csv }\n';

/** Gives the enclosing `describe` a folder with shop.csv, and an empty logs/. */
export function useFolder(): Access {
  const access = { folder: '' };
  before(() => {
    access.folder = mkdtempSync(join(tmpdir(), 'driftlab-writing-'));
    mkdirSync(join(access.folder, 'logs'));
    const rows = Array.from({ length: 48 }, (_, hour) => {
      return `${new Date(Date.UTC(2025, 0, 1, hour)).toISOString()},eu,${100 + hour},${hour % 5},${hour % 7}\n`;
    });
    writeFileSync(join(access.folder, 'shop.csv'), `time,region,page views,orders,load [ms]\n${rows.join('')}`);
  });
  after(() => rmSync(access.folder, { recursive: true }));
  return access;
}

/** `|` marks the cursor. */
export function unmark(marked: string): { text: string; offset: number } {
  return { text: marked.replace('|', ''), offset: marked.indexOf('|') };
}

export async function errorsIn(text: string, access: Access): Promise<string[]> {
  const { diagnostics } = await analyse(text, access);
  return diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message);
}
