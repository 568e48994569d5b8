import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** The compiler takes longer than the rest of the build, so it only runs when a declared file has changed. */
function isCurrent(outDir) {
  if (!existsSync(outDir)) return false;
  const changedMs = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  return readdirSync(outDir, { recursive: true })
    .filter((name) => name.endsWith('.d.ts'))
    .every((name) => changedMs(join('src', name.replace(/\.d\.ts$/, '.ts'))) < changedMs(join(outDir, name)));
}

/** Writes the declarations of `entry`, and of only those files that they refer to. `npm run lint` does the checking. */
export async function writeDeclarations(entry, outDir) {
  if (isCurrent(outDir)) return;
  const { default: ts } = await import('typescript');
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const program = ts.createProgram([entry], {
    ...ts.convertCompilerOptionsFromJson(config.compilerOptions, '.').options,
    types: [],
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: 'src',
    outDir,
  });
  const texts = new Map();
  const wanted = new Set([resolve(entry)]);
  for (const source of wanted) {
    const { emitSkipped } = program.emit(program.getSourceFile(source), (file, text) => {
      texts.set(file, text);
      for (const { fileName } of ts.preProcessFile(text).importedFiles) {
        const { resolvedModule } = ts.resolveModuleName(fileName, source, program.getCompilerOptions(), ts.sys);
        if (fileName.startsWith('.')) wanted.add(resolve(resolvedModule.resolvedFileName));
      }
    });
    if (emitSkipped) throw new Error(`The types of ${source} cannot be declared.`);
  }
  rmSync(outDir, { recursive: true, force: true });
  for (const [file, text] of texts) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
}
