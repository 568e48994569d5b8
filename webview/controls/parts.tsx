import type { ComponentChildren, VNode } from 'preact';

interface HeaderProps {
  title: string;
  subtitle: ComponentChildren;
  /** Buttons. */
  children?: ComponentChildren;
}

export function Header({ title, subtitle, children }: HeaderProps): VNode {
  return (
    <header>
      <h1>{title}</h1>
      <div class="actions">{children}</div>
      <p class="note">{subtitle}</p>
    </header>
  );
}

interface BannerProps {
  tone: 'good' | 'info' | 'warning' | 'bad';
  title?: string;
  children?: ComponentChildren;
  action?: ComponentChildren;
}

export function Banner({ tone, title, children, action }: BannerProps): VNode {
  return (
    <div class={`banner ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <p>
        <strong>{title}</strong> {children}
      </p>
      {action}
    </div>
  );
}

/** Scrolls sideways in a narrow panel, by keyboard too. */
export function Table({
  label,
  class: className,
  children,
}: {
  label: string;
  class?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="scroller" role="region" aria-label={label} tabIndex={0}>
      <table class={className}>{children}</table>
    </div>
  );
}

/** A line of a `dl.facts`. */
export function Fact({
  label,
  note,
  children,
}: {
  label: string;
  note?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <>
      <dt>{label}</dt>
      <dd>
        <span>{children}</span>
        {note && <span class="note"> {note}</span>}
      </dd>
    </>
  );
}
