import type * as z from 'zod';
import type { Component, ParamsOf } from '../component';
import type { Feedback } from '../policies/policy';
import type { Stateful } from '../state';

/** Decides when a fallback ends. Its state starts afresh with each fallback. */
export interface Restore extends Stateful {
  /** The share of traffic that the primary serves meanwhile. */
  readonly primaryShare: number;
  /** Takes the rewards of traffic served during the fallback; `own` marks the primary's. */
  observe?(feedback: Feedback): void;
  /** Called at the end of each step of the fallback. Returns the reason to end it, if there is one. */
  due(): string | undefined;
}

export interface RestoreDefinition<Shape extends z.ZodRawShape = z.ZodRawShape> extends Component<Shape> {
  create(params: ParamsOf<Shape>): Restore;
}

export function defineRestore<Shape extends z.ZodRawShape>(
  definition: RestoreDefinition<Shape>,
): RestoreDefinition<Shape> {
  return definition;
}
