import type { Detector } from '../../core/detectors/detector';
import type { Environment } from '../../core/environments/environment';
import type { Policy } from '../../core/policies/policy';
import type { ModuleKind } from '../../scenario/inspector';

type Fault = (message: string) => Error;

/** Each kind's methods, and the checks on what they return. Without those, a slip would give a wrong result in silence. */
const CONTRACTS: Record<ModuleKind, { methods: string[]; check(made: never, fault: Fault): void }> = {
  policy: {
    methods: ['choose', 'learn'],
    check(policy: Policy, fault) {
      policy.discount ??= () => {
        throw fault(
          '"adapt" is to discount, and the policy has no method "discount". Add it, or adapt in another way.',
        );
      };
      const choose = policy.choose.bind(policy);
      policy.choose = (request) => {
        const arm = choose(request);
        if (typeof arm === 'number' && request.allowed[arm] === 1) return arm;
        throw fault(
          `"choose" returned ${String(arm)} at step ${request.step}. Return the index of an arm that is 1 in "allowed".`,
        );
      };
    },
  },
  detector: {
    methods: ['observe', 'explain'],
    check(detector: Detector, fault) {
      const observe = detector.observe.bind(detector);
      detector.observe = (sample) => {
        const evidence = observe(sample);
        if (typeof evidence === 'number' && !Number.isNaN(evidence)) return Math.max(0, evidence);
        throw fault(
          `"observe" returned ${String(evidence)} at step ${sample.step}. Return the evidence of a change, as a number.`,
        );
      };
      const explain = detector.explain.bind(detector);
      detector.explain = () => {
        const finding = explain();
        if (Number.isFinite(finding?.changeStep) && ['up', 'down'].includes(finding.direction)) return finding;
        throw fault('"explain" must return a "direction" of "up" or "down", and a number as "changeStep".');
      };
    },
  },
  environment: {
    methods: ['serve'],
    check(environment: Environment, fault) {
      if (!(environment.expected instanceof Float64Array)) {
        throw fault('An environment needs "expected": a Float64Array of each arm’s true mean reward. Add it.');
      }
      const serve = environment.serve.bind(environment);
      environment.serve = (arm, request, outcome) => {
        outcome.reward = NaN;
        serve(arm, request, outcome);
        if (Number.isFinite(outcome.reward)) return;
        throw fault(`"serve" gave no reward at step ${request.step}. Set "outcome.reward" to a finite number.`);
      };
    },
  },
};

/** The path to something in a state that could be neither reset nor saved. */
function unsaveable(value: unknown, path: string): string | undefined {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return undefined;
  if (value instanceof Map || value instanceof Set || value instanceof Date) return path;
  return Object.entries(value)
    .map(([key, part]) => unsaveable(part, `${path}.${key}`))
    .find(Boolean);
}

/** What a module's `create` made, with checks around its methods. */
export function heldToContract(kind: ModuleKind, created: unknown, fault: Fault): unknown {
  const made = created as Record<string, unknown>;
  const { methods, check } = CONTRACTS[kind];
  const lacking = methods.find((method) => typeof made?.[method] !== 'function');
  if (lacking !== undefined) throw fault(`What "create" returns has no method "${lacking}". Add it.`);
  if (typeof made.state !== 'object' || made.state === null) {
    throw fault('What "create" returns has no "state". Keep all that changes in one plain object of that name.');
  }
  const path = unsaveable(made.state, 'state');
  if (path !== undefined) {
    throw fault(
      `"${path}" can be neither reset nor saved. Use numbers, strings, arrays, typed arrays and plain objects.`,
    );
  }
  check(made as never, fault);
  return made;
}
