import * as z from 'zod';
import { PAGERDUTY_ORIGIN } from '../credentials';
import { checkUrl } from '../http';
import { defineAlert, requireToken } from './alert';

const LONGEST_SUMMARY = 1024;

export const pagerDuty = defineAlert({
  type: 'pagerduty',
  summary: 'Triggers and resolves PagerDuty alerts. The routing key is the token stored for its address.',
  reference: 'PagerDuty Events API v2',
  params: {
    severity: z.enum(['critical', 'error', 'warning', 'info']).default('error').describe('Severity of each alert.'),
    url: z.string().default(`${PAGERDUTY_ORIGIN}/v2/enqueue`).describe('The Events API, if not the default region’s.'),
  },
  example: {},
  check: ({ url }) => checkUrl(url),
  connect(params, access) {
    const url = new URL(params.url);
    if (url.pathname === '/') url.pathname = '/v2/enqueue';
    const variables = `DRIFTLAB_PAGERDUTY_TOKEN${url.origin === PAGERDUTY_ORIGIN ? '' : ' and DRIFTLAB_PAGERDUTY_URL'}`;
    const routingKey = requireToken(url, access, 'PagerDuty routing key', variables);
    return ({ action, key, scenario, summary, time, event }) => {
      const payload = {
        summary: summary.slice(0, LONGEST_SUMMARY),
        source: scenario,
        severity: params.severity,
        timestamp: time,
        component: event.metric,
        class: event.kind,
        custom_details: event,
      };
      const details = action === 'trigger' ? { payload, client: 'Driftlab' } : {};
      return { url, json: { routing_key: routingKey, event_action: action, dedup_key: key, ...details } };
    };
  },
});
