import type { Access, Credentials } from './source';

export const PAGERDUTY_ORIGIN = 'https://events.pagerduty.com';

export const HOW_TO_SET_CREDENTIALS =
  'Run "Driftlab: Set Credentials" in the editor, or set DRIFTLAB_<NAME>_URL with DRIFTLAB_<NAME>_TOKEN (or _USER and _PASSWORD).';

/**
 * Reads `DRIFTLAB_<NAME>_URL` with `_TOKEN`, or with `_USER` and `_PASSWORD`, for any NAME. The environment names the
 * origin as well as the secret, so nothing in a scenario can choose where a secret goes.
 */
export function credentialsFromEnvironment(env: Record<string, string | undefined>): Record<string, Credentials> {
  const credentials: Record<string, Credentials> = {};
  for (const variable of Object.keys(env).sort()) {
    const name = /^(DRIFTLAB(?:_\w+)?)_(?:TOKEN|USER)$/.exec(variable)?.[1];
    if (name === undefined) continue;
    const url = env[`${name}_URL`] || (name === 'DRIFTLAB_PAGERDUTY' ? PAGERDUTY_ORIGIN : '');
    if (!/^https?:/i.test(url) || !URL.canParse(url)) continue;
    const token = env[`${name}_TOKEN`]?.trim();
    const user = env[`${name}_USER`];
    if (token) credentials[new URL(url).origin] = { token };
    else if (user) credentials[new URL(url).origin] = { user, password: env[`${name}_PASSWORD`] ?? '' };
  }
  return credentials;
}

export function credentialsFor(url: URL, { credentials = {} }: Access): Credentials | undefined {
  return Object.hasOwn(credentials, url.origin) ? credentials[url.origin] : undefined;
}

function basic(user: string, password: string): string {
  return Buffer.from(`${user}:${password}`).toString('base64');
}

export function authorization(credentials: Credentials, tokenScheme: string): string {
  return 'token' in credentials
    ? `${tokenScheme} ${credentials.token}`
    : `Basic ${basic(credentials.user, credentials.password)}`;
}

/** Servers and libraries quote what they were sent, and their words end up in logs and saved runs. */
export function redact(text: string, { credentials = {} }: Access): string {
  return Object.values(credentials)
    .flatMap((one) => ('token' in one ? [one.token] : [basic(one.user, one.password), one.password]))
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .reduce((safe, secret) => (secret === '' ? safe : safe.replaceAll(secret, '[secret]')), text);
}
