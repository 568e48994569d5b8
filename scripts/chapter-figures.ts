// Rewrites the measured figures of docs/chapter.md from the examples. Usage: npm run chapter
import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { CHAPTER_PAGE, withFigures } from './chapter-page';

async function main(): Promise<void> {
  const page = withFigures(readFileSync(CHAPTER_PAGE, 'utf8'));
  writeFileSync(CHAPTER_PAGE, await format(page, { ...(await resolveConfig(CHAPTER_PAGE)), parser: 'markdown' }));
}

void main();
