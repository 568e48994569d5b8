import { useEffect, useRef, useState } from 'preact/hooks';
import type { Trace } from '../../src/results/series';
import type { Host, TraceRequest } from '../host';
import { EXACT_POINTS } from './points';
import { bucketsIn, extentOf, firstStep, type Span } from './scale';

/** Where more of a run can be had. Answers hold only as long as `run` is the same object. */
export interface TraceSource {
  host: Host;
  run: unknown;
}

export interface Fetched {
  /** The last that arrived, which may answer an earlier request. */
  trace?: Trace;
  loading: boolean;
  error?: string;
}

/** A drag or a held key makes many requests, of which only the last is wanted. */
const SETTLE_MS = 80;

/** Asks the host for what `wanted` returns, given the trace in hand. One request is out at a time. */
export function useFetched(
  source: TraceSource | undefined,
  wanted: (last?: Trace) => TraceRequest | undefined,
): Fetched {
  const [answer, setAnswer] = useState<{ run: unknown; key: string; trace?: Trace; error?: string }>();
  const busy = useRef(false);
  const current = answer?.run === source?.run ? answer : undefined;
  const request = source && wanted(current?.trace);
  const key = JSON.stringify(request);
  const loading = request !== undefined && key !== current?.key;

  useEffect(() => {
    if (!loading || !source || busy.current) return;
    const timer = setTimeout(async () => {
      busy.current = true;
      const outcome = await source.host.trace(request).then(
        (trace) => ({ trace }),
        ({ message }: Error) => ({ error: message }),
      );
      busy.current = false;
      setAnswer({ run: source.run, key, ...outcome });
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [key, source?.run, answer]);

  return { trace: current?.trace, loading, error: key === current?.key ? current?.error : undefined };
}

/** The finest trace to be had of `span`: `whole` itself until the zoom calls for more. */
export function useDetail(
  source: TraceSource | undefined,
  whole: Trace | undefined,
  span: Span,
  zoomed: boolean,
): Fetched {
  const finest = (detail?: Trace): Trace | undefined =>
    zoomed && whole && detail && covers(detail, whole, span) ? detail : whole;
  const fetched = useFetched(source, (last) => {
    const trace = finest(last);
    if (!trace || !zoomed || trace.bucketSteps === 1) return undefined;
    const [first, end] = bucketsIn(trace, span);
    if (end - first >= EXACT_POINTS) return undefined;
    return {
      variant: trace.variant,
      replicate: trace.replicate,
      from: firstStep(trace, first),
      to: firstStep(trace, end),
    };
  });
  return { ...fetched, trace: finest(fetched.trace) };
}

function covers(detail: Trace, whole: Trace, span: Span): boolean {
  if (detail.variant !== whole.variant || detail.replicate !== whole.replicate) return false;
  const { min, max } = extentOf(detail);
  return (min <= span.min || detail.from <= whole.from) && (max >= span.max || detail.to >= whole.to);
}

export function describeFetch({ loading, error }: Fetched): string | undefined {
  return error ?? (loading ? 'Loading…' : undefined);
}
