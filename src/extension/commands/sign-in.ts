import * as vscode from 'vscode';
import type { Credentials } from '../../sources/source';
import { offer } from '../notify';
import type { Services } from '../services';

const TITLE = 'Driftlab: Set Credentials';

export async function setCredentials({ credentials }: Services): Promise<void> {
  const address = await vscode.window.showInputBox({
    title: TITLE,
    prompt: 'The server that they are for. They are sent to no other.',
    placeHolder: 'https://prometheus.example.com',
    value: /\burl: *["']?(https?:\/\/[^\s"'/,}]+)/.exec(vscode.window.activeTextEditor?.document.getText() ?? '')?.[1],
    ignoreFocusOut: true,
    validateInput: (text) => (originOf(text) ? undefined : 'Enter an address that starts with https:// or http://.'),
  });
  const origin = address && originOf(address);
  const secret = origin && (await askCredentials(origin));
  if (!secret) return;
  await credentials.set(origin, secret);
  offer(`The credentials for ${origin} are in secret storage.`);
}

export async function clearCredentials({ credentials }: Services): Promise<void> {
  if (credentials.origins.length === 0) return offer('Driftlab holds no credentials.');
  const origin = await vscode.window.showQuickPick(credentials.origins, { placeHolder: 'Forget which credentials?' });
  if (origin) await credentials.clear(origin);
}

function originOf(address: string): string | undefined {
  return /^https?:\/\//i.test(address.trim()) && URL.canParse(address) ? new URL(address).origin : undefined;
}

async function askCredentials(origin: string): Promise<Credentials | undefined> {
  const ask = (prompt: string, password: boolean): Thenable<string | undefined> =>
    vscode.window.showInputBox({ title: TITLE, prompt: `${prompt} for ${origin}`, password, ignoreFocusOut: true });
  const token = { label: 'Token', description: 'or a PagerDuty routing key' };
  const options = { title: TITLE, ignoreFocusOut: true };
  const kind = await vscode.window.showQuickPick([token, { label: 'User name and password' }], options);
  if (!kind) return undefined;
  if (kind === token) {
    const text = (await ask('Token', true))?.trim();
    return text ? { token: text } : undefined;
  }
  const user = await ask('User name', false);
  const password = user && (await ask('Password', true));
  return user && password !== undefined ? { user, password } : undefined;
}
