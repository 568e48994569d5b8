import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import {
  embedState,
  panelHtml,
  readEmbeddedState,
  reportHtml,
  type HostMessage,
  type PanelState,
  type ViewMessage,
} from '../../src/protocol';
import type { Trace } from '../../src/results/series';
import { launchBrowser } from '../support/browser';
import { CHROMIUM, PROJECT } from '../support/editor-tools';

export type TraceMessage = Extract<ViewMessage, { type: 'trace' }>;

const ORIGIN = 'http://127.0.0.1';

/** The editor's side of a webview, as far as the page can tell. The report's theme stands in for the editor's. */
const EDITOR_API = `window.acquireVsCodeApi = () => {
  document.documentElement.classList.add('report');
  return {
    postMessage: (message) => window.toHost(message),
    getState: () => JSON.parse(sessionStorage.state ?? 'null'),
    setState: (state) => (sessionStorage.state = JSON.stringify(state)),
  };
};`;

function built(file: string): string {
  return readFileSync(join(PROJECT, 'dist', file), 'utf8');
}

/** The built view in Chromium, as a report or as a panel with a host that the test plays. */
export class Stage {
  /** Exceptions, console errors (a breach of the CSP is one) and requests for anything but the page's own files. */
  readonly faults: string[] = [];
  readonly received: ViewMessage[] = [];
  private state: PanelState = { status: 'empty' };
  private key = 'first';

  private constructor(readonly page: Page) {
    page.setDefaultTimeout(20_000);
    page.on('pageerror', ({ stack, message }) => this.faults.push(stack ?? message));
    page.on('console', (message) => message.type() === 'error' && this.faults.push(message.text()));
  }

  static async open(browser: Browser, options: BrowserContextOptions = {}): Promise<Stage> {
    return new Stage(await browser.newPage({ viewport: { width: 550, height: 900 }, ...options }));
  }

  async report(state: PanelState, title = 'Report'): Promise<void> {
    await this.serve({
      '/': reportHtml({ nonce: 'abc', title, script: built('webview.js'), style: built('webview.css'), state }),
    });
  }

  async panel(state: PanelState, trace?: (request: TraceMessage) => Trace | Promise<Trace>): Promise<void> {
    this.state = state;
    await this.page.addInitScript(EDITOR_API);
    await this.page.exposeFunction('toHost', async (message: ViewMessage) => {
      this.received.push(message);
      if (message.type === 'ready') await this.show(this.state);
      if (message.type !== 'trace' || !trace) return;
      const { id } = message;
      try {
        await this.send({ type: 'trace', id, trace: await trace(message) });
      } catch (error) {
        await this.send({ type: 'trace-failed', id, message: (error as Error).message });
      }
    });
    await this.serve({
      '/': panelHtml({ nonce: 'abc', scriptUri: '/webview.js', styleUri: '/webview.css' }),
      '/webview.js': built('webview.js'),
      '/webview.css': built('webview.css'),
    });
  }

  show(state: PanelState, key = this.key): Promise<void> {
    [this.state, this.key] = [state, key];
    // As in the editor, all but the arrays passes through JSON.
    return this.send({ type: 'state', state: readEmbeddedState(embedState(state)), key });
  }

  send(message: HostMessage): Promise<void> {
    return this.page.evaluate(
      (data) => void globalThis.dispatchEvent(new MessageEvent('message', { data })),
      message as unknown,
    );
  }

  /** The last message of this type, once the page has sent all that it had to. */
  async last<Type extends ViewMessage['type']>(type: Type): Promise<(ViewMessage & { type: Type }) | undefined> {
    await this.page.evaluate('new Promise(requestAnimationFrame)');
    return this.received.findLast((message): message is ViewMessage & { type: Type } => message.type === type);
  }

  /** Waits for text to show. */
  async sees(text: string | RegExp, within = 'main'): Promise<void> {
    await this.page.locator(within).filter({ hasText: text }).first().waitFor();
  }

  async press(name: string | RegExp): Promise<void> {
    await this.page.getByRole('button', { name, exact: true }).first().click();
  }

  private async serve(files: Record<string, string>): Promise<void> {
    await this.page.route('**/*', (route) => {
      const url = route.request().url();
      const body = files[url.replace(ORIGIN, '')];
      if (body === undefined) this.faults.push(`Requested ${url}`);
      const contentType = url.endsWith('.css') ? 'text/css' : url.endsWith('.js') ? 'text/javascript' : 'text/html';
      return route.fulfill({ body: body ?? '', contentType: `${contentType}; charset=utf-8` });
    });
    await this.page.goto(`${ORIGIN}/`);
    await this.page.locator('main[data-status]').waitFor();
  }
}

/** Gives each test of a suite a fresh page, and fails one that leaves a fault on it. */
export function useStage(options?: BrowserContextOptions): () => Stage {
  let browser: Browser | undefined;
  let stage: Stage;
  before(async function () {
    if (!CHROMIUM) this.skip();
    browser = await launchBrowser();
  });
  beforeEach(async () => void (stage = await Stage.open(browser!, options)));
  afterEach(async () => {
    await stage.page.context().close();
    assert.deepEqual(stage.faults, []);
  });
  after(() => browser?.close());
  return () => stage;
}

/** With spaces that do not break made ordinary. */
export function plain(text: string): string {
  return text.replaceAll('\u00a0', ' ');
}
