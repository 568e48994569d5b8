import type * as vscode from 'vscode';
import type { ScenarioInput } from '../runner/run';
import type { Credentials } from '../sources/source';

const ORIGINS = 'credentialOrigins';

/** Secrets by origin. The origins are listed apart, so that whoever has no secret is never asked to unlock a keyring. */
export class CredentialStore {
  constructor(private readonly context: Pick<vscode.ExtensionContext, 'secrets' | 'globalState'>) {}

  get origins(): string[] {
    return this.context.globalState.get(ORIGINS, []);
  }

  async set(origin: string, credentials: Credentials): Promise<void> {
    await this.context.secrets.store(origin, JSON.stringify(credentials));
    await this.context.globalState.update(ORIGINS, [...new Set([...this.origins, origin])]);
  }

  async clear(origin: string): Promise<void> {
    await this.context.secrets.delete(origin);
    await this.context.globalState.update(
      ORIGINS,
      this.origins.filter((other) => other !== origin),
    );
  }

  /** Lets a scenario sign in to its servers. An untrusted one makes no request, and so gets no secret. */
  async grant(input: ScenarioInput): Promise<ScenarioInput> {
    if (input.access.confinedTo) return input;
    const credentials: Record<string, Credentials> = {};
    for (const origin of this.origins) {
      const secret = await this.context.secrets.get(origin);
      if (secret !== undefined) credentials[origin] = JSON.parse(secret);
    }
    return { ...input, access: { ...input.access, credentials } };
  }
}
