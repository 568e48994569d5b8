import { useCallback, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Choices, Choosing } from './choices';
import type { Host } from './host';

/** The choices of the whole page, kept with the host. */
export function useSavedChoices(host?: Host): Choosing {
  const [choices, setChoices] = useState(() => host?.choices ?? {});
  const choose = useCallback(
    (change: Choices) => {
      if (host) host.choices = { ...host.choices, ...change };
      setChoices((old) => ({ ...old, ...change }));
    },
    [host],
  );
  useLayoutEffect(() => {
    if (!host) return;
    window.scrollTo(0, host.choices.scrollY ?? 0);
    const save = (): void => void (host.choices = { ...host.choices, scrollY: window.scrollY });
    window.addEventListener('scrollend', save);
    return () => window.removeEventListener('scrollend', save);
  }, [host]);
  return useMemo(() => [choices, choose], [choices, choose]);
}
