import type * as z from 'zod';
import type { Component, ParamsOf } from '../../core/component';
import type { AlarmEvent, BreachEvent } from '../../core/events';
import { error, ProblemError } from '../../core/problem';
import { credentialsFor } from '../credentials';
import type { Request } from '../http';
import type { Access } from '../source';

/** The start or the end of an incident. Plain data, and free of secrets. */
export interface Notice {
  action: 'trigger' | 'resolve';
  /** The same for an incident's trigger and resolve, and for every retry of them. */
  key: string;
  scenario: string;
  summary: string;
  /** ISO 8601: the time of the row that caused it, or the clock's where rows have none. */
  time: string;
  /** What began the incident. */
  event: AlarmEvent | BreachEvent;
}

export interface AlertDefinition<Shape extends z.ZodRawShape = z.ZodRawShape> extends Component<Shape> {
  /** How to deliver notices. Throws a `ProblemError` if a secret that it needs is missing. */
  connect(params: ParamsOf<Shape>, access: Access): (notice: Notice) => Pick<Request, 'url' | 'json' | 'tokenScheme'>;
}

export function defineAlert<Shape extends z.ZodRawShape>(definition: AlertDefinition<Shape>): AlertDefinition<Shape> {
  return definition;
}

export function requireToken(url: URL, access: Access, what: string, variables: string): string {
  const credentials = credentialsFor(url, access);
  if (credentials && 'token' in credentials) return credentials.token;
  const message = `There is no ${what} for ${url.origin}. Run "Driftlab: Set Credentials" in the editor, or set ${variables}.`;
  throw new ProblemError(error('missing-secret', [], message));
}
