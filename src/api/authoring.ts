/** All that a user's own policy, detector or environment needs. It is what ours are written with. */
export * as z from 'zod';
export { armName, metricName, moment, probability, steps, type ParamsOf } from '../core/component';
export { defineDetector } from '../core/detectors/detector';
export type {
  Detector,
  DetectorContext,
  DetectorDefinition,
  Direction,
  History,
  Sample,
} from '../core/detectors/detector';
export type { Knob } from '../core/drift/drift';
export { armKnobs, defineEnvironment } from '../core/environments/environment';
export type { Environment, EnvironmentDefinition, EnvironmentShape, Outcome } from '../core/environments/environment';
export type { Finding } from '../core/events';
export { definePolicy } from '../core/policies/policy';
export type { Belief, Feedback, Policy, PolicyContext, PolicyDefinition, Request } from '../core/policies/policy';
export type { Problem } from '../core/problem';
export type { Random, RandomStreams } from '../core/random';
