import type { ComponentChildren, VNode } from 'preact';
import type { ViewMessage } from '../../src/protocol';
import { useHost } from '../host';

interface ActionProps {
  message: ViewMessage;
  primary?: boolean;
  children: ComponentChildren;
}

/** A button that asks the editor for something. A report has none. */
export function Action({ message, primary, children }: ActionProps): VNode | null {
  const host = useHost();
  if (!host) return null;
  return (
    <vscode-button appearance={primary ? 'primary' : 'secondary'} onClick={() => host.post(message)}>
      {children}
    </vscode-button>
  );
}

interface RevealProps {
  variant: number;
  path: readonly (string | number)[];
  class?: string;
  children: ComponentChildren;
}

/** A result that leads to the lines that produced it. In a report it is plain text. */
export function Reveal({ variant, path, class: className = 'link', children }: RevealProps): VNode {
  const host = useHost();
  if (!host) return <span class={className}>{children}</span>;
  return (
    <button
      class={className}
      title="Show the lines that produced this"
      onClick={() => host.post({ type: 'reveal', variant, path })}
    >
      {children}
    </button>
  );
}
