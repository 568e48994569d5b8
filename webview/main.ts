import { h, render } from 'preact';
import { EMBEDDED_STATE_ID, readEmbeddedState } from '../src/protocol';
import type { PanelState } from '../src/protocol';
import { App } from './app';
import { Host } from './host';
import { registerLibraries } from './libraries';

const main = document.querySelector('main')!;
const embedded = document.getElementById(EMBEDDED_STATE_ID);

function show(state: PanelState, key?: string, host?: Host): void {
  main.dataset.status = state.status;
  // A new key starts the page afresh, with that key's own choices.
  render(h(App, { key, state, host }), main);
}

registerLibraries();
if (embedded) {
  document.documentElement.classList.add('report');
  show(readEmbeddedState(embedded.textContent));
} else {
  const host: Host = new Host((state, key) => show(state, key, host));
  host.post({ type: 'ready' });
}
