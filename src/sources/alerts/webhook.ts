import * as z from 'zod';
import { checkUrl } from '../http';
import { defineAlert, requireToken } from './alert';

const PLACEHOLDER = /\{token\}|%7Btoken%7D/g;

export const webhook = defineAlert({
  type: 'webhook',
  summary: 'Posts each trigger and resolve as JSON, with any credentials stored for its address.',
  params: {
    url: z.string().describe('Where to post. In its path or query, {token} stands for the token stored for its host.'),
  },
  example: { url: 'https://hooks.example.com/driftlab' },
  check: ({ url }) => checkUrl(url),
  connect(params, access) {
    const url = new URL(params.url);
    if (!url.href.match(PLACEHOLDER)) return (json) => ({ url, json, tokenScheme: 'Bearer' });
    const token = requireToken(url, access, 'token', 'DRIFTLAB_WEBHOOK_TOKEN and DRIFTLAB_WEBHOOK_URL');
    // Part by part, so that the token cannot change the host.
    url.pathname = url.pathname.replace(PLACEHOLDER, () => token);
    url.search = url.search.replace(PLACEHOLDER, encodeURIComponent(token));
    return (json) => ({ url, json });
  },
});
