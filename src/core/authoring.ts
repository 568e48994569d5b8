// What a user's own component imports from 'driftlab': the same functions that define ours.
export * as z from 'zod';
export { armName, metricName, probability, steps } from './component';
export { defineDetector } from './detectors/detector';
export type { Detector, DetectorContext, DetectorDefinition, Direction, History, Sample } from './detectors/detector';
export type { Knob } from './drift/drift';
export { armKnobs, defineEnvironment } from './environments/environment';
export type { Environment, EnvironmentDefinition, EnvironmentShape, Outcome } from './environments/environment';
export type { Finding } from './events';
export { definePolicy } from './policies/policy';
export type { Belief, Feedback, Policy, PolicyContext, PolicyDefinition, Request } from './policies/policy';
export type { Random, RandomStreams } from './random';
