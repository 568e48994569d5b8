import { EMBEDDED_STATE_ID, embedState } from './embedding';
import type { PanelState } from './state';

export interface PanelPage {
  /** Fresh for each page, such as `crypto.randomUUID()`. */
  nonce: string;
  /** Where the webview can load the view's bundled script and styles. */
  scriptUri: string;
  styleUri: string;
}

export interface ReportPage {
  nonce: string;
  title: string;
  /** The text of the view's bundled script and styles. */
  script: string;
  style: string;
  /** Usually `done`, or `compare`. */
  state: PanelState;
}

/** The side panel, which gets its state from the host. */
export function panelHtml({ nonce, scriptUri, styleUri }: PanelPage): string {
  return page(
    nonce,
    'Driftlab',
    `<link rel="stylesheet" nonce="${nonce}" href="${escapeHtml(styleUri)}">`,
    `<script nonce="${nonce}" src="${escapeHtml(scriptUri)}"></script>`,
  );
}

/** One file that shows a run with the panel's own code, and makes no request. */
export function reportHtml({ nonce, title, script, style, state }: ReportPage): string {
  // Inside a script element these two sequences change how HTML is parsed. \x3C is "<" in a string or a pattern.
  const inlineScript = script.replace(/<(?=\/script|!--)/gi, '\\x3C');
  return page(
    nonce,
    title,
    `<style nonce="${nonce}">${style}</style>`,
    `<script type="application/json" id="${EMBEDDED_STATE_ID}">${embedState(state)}</script>
<script nonce="${nonce}">${inlineScript}</script>`,
  );
}

/** The toolkit finds the nonce for its own styles in the `csp-nonce` element. */
function page(nonce: string, title: string, head: string, scripts: string): string {
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
${head}
</head>
<body>
<main></main>
${scripts}
</body>
</html>
`;
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
