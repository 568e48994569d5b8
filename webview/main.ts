import type { ViewMessage } from '../src/protocol';

acquireVsCodeApi().postMessage({ type: 'ready' } satisfies ViewMessage);
