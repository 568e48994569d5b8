import type { PanelState } from './state';

/** The id of the element in which a report carries its state. */
export const EMBEDDED_STATE_ID = 'embedded-state';

/** JSON has no typed arrays and no NaN, so each travels as text under one of these keys. */
interface Packed {
  $float64?: unknown;
  $number?: unknown;
}

/** JSON with no "<" in it, so that no name can end the script element that holds it. */
export function embedState(state: PanelState): string {
  const json = JSON.stringify(state, (_key, value: unknown) => {
    if (value instanceof Float64Array) return { $float64: toBase64(value) };
    return typeof value === 'number' && !Number.isFinite(value) ? { $number: String(value) } : value;
  });
  return json.replaceAll('<', '\\u003c');
}

export function readEmbeddedState(json: string): PanelState {
  return JSON.parse(json, (_key, value: Packed | null) => {
    if (typeof value?.$float64 === 'string') return fromBase64(value.$float64);
    return typeof value?.$number === 'string' ? Number(value.$number) : value;
  });
}

function toBase64({ buffer, byteOffset, byteLength }: Float64Array): string {
  let binary = '';
  for (const byte of new Uint8Array(buffer, byteOffset, byteLength)) binary += String.fromCharCode(byte);
  return btoa(binary);
}

function fromBase64(text: string): Float64Array {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Float64Array(bytes.buffer);
}
