import { join } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { launchBrowser } from './browser';
import { startCodeServer, type ServerOptions } from './code-server';
import { PROJECT } from './editor-tools';

export interface WorkbenchOptions extends Omit<ServerOptions, 'vsix'> {
  folder: string;
  viewport?: { width: number; height: number };
}

/** Long enough for a loaded machine. Every wait is on a condition, so a quick one loses nothing. */
const PATIENCE_MS = 150_000;

/** Real VS Code in a browser, with driftlab.vsix installed, driven as a person would. */
export class Workbench {
  /** Uncaught exceptions and console errors of webviews, which is where a breach of their CSP shows. */
  readonly webviewErrors: string[] = [];

  private constructor(
    readonly page: Page,
    readonly close: () => Promise<void>,
  ) {
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', ({ message, stack }) => {
      if (stack?.includes('dist/webview')) this.webviewErrors.push(message);
    });
    page.on('console', (message) => {
      const fromWebview = /webview/.test(message.location().url);
      if (message.type() === 'error' && fromWebview) this.webviewErrors.push(message.text());
    });
  }

  static async open({ folder, viewport = { width: 1440, height: 900 }, ...options }: WorkbenchOptions) {
    const server = await startCodeServer({ ...options, vsix: join(PROJECT, 'driftlab.vsix') });
    const browser = await launchBrowser();
    const workbench = new Workbench(await browser.newPage({ viewport }), async () => {
      await browser.close();
      await server.stop();
    });
    await workbench.page.goto(`http://${server.authority}/?folder=${encodeURIComponent(folder)}`);
    await workbench.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
    return workbench;
  }

  /** The inside of the results panel that is showing. */
  get panel(): FrameLocator {
    return this.page.locator('iframe.webview.ready:visible').last().contentFrame().frameLocator('#active-frame');
  }

  /** The text editor that was last used. */
  get editor(): Locator {
    return this.page.locator('.editor-instance .monaco-editor').first();
  }

  /** Runs a command by its title in the palette. */
  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  /** Opens a file of the workspace by its name. */
  async openFile(name: string): Promise<void> {
    await this.quickOpen(name, name);
    await this.page.locator(`.editor-instance .monaco-editor[data-uri$="${name}"] .view-line`).first().waitFor();
  }

  /** Chooses an entry of the quick pick that is open. */
  async pick(label: string | RegExp): Promise<void> {
    await this.entry(label).click();
  }

  /** Answers the input box or file dialog that is open. */
  async answer(text: string): Promise<void> {
    const input = this.page.locator('.quick-input-box input:visible');
    await input.fill(text);
    await input.press('Enter');
  }

  /** Answers the dialog that asks where to save. */
  async saveAs(file: string): Promise<void> {
    // It fills in its suggestion once it has listed the folder.
    await this.entry('..').waitFor();
    await this.answer(file);
  }

  async contextMenu(target: Locator, title: string): Promise<void> {
    await target.click({ button: 'right' });
    // A menu ignores clicks for a moment after it opens.
    await this.page.getByRole('menuitem', { name: title }).hover();
    await this.page.keyboard.press('Enter');
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
  }

  /** The notification that holds this text. */
  notification(text: string | RegExp): Locator {
    return this.page.locator('.notification-toast').filter({ hasText: text }).first();
  }

  private entry(label: string | RegExp): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row:visible').filter({ hasText: label }).first();
  }

  /** The list is made once, as the palette opens, so an entry that is not there yet takes another try. */
  private async quickOpen(query: string, label: string): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      try {
        await this.page.locator('.command-center-center').first().click({ timeout: 5000 });
        await this.page.locator('.quick-input-box input').fill(query, { timeout: 5000 });
        return await this.entry(label).click({ timeout: 5000 });
      } catch (error) {
        if (Date.now() > deadline) throw error;
        await this.page.keyboard.press('Escape');
      }
    }
  }
}
