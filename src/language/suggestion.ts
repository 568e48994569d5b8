import type { Component } from '../core/component';
import { aboutComponent } from './markdown';

export interface Suggestion {
  label: string;
  kind: 'key' | 'value' | 'component' | 'name' | 'section' | 'file' | 'folder';
  /** In the editor's snippet syntax, indented as it is to stand. */
  snippet: string;
  /** A few words beside the label. */
  detail?: string;
  markdown?: string;
  /** The cursor lands where there is more to suggest. */
  opens?: boolean;
}

export function offer(component: Component, snippet: string): Suggestion {
  return {
    label: component.type,
    kind: 'component',
    snippet,
    detail: component.summary,
    markdown: aboutComponent(component),
  };
}
