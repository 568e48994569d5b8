import { steps } from '../../component';
import type { Finding } from '../../events';
import { defineDetector, Sample, type Detector, type DetectorContext } from '../detector';
import { CountTracker } from './count-tracker';
import { append, historyOf, Log, read } from './log';
import { MeasureTracker } from './measure-tracker';
import { Memory } from './memory';
import { describe, ENOUGH_MS, study, type Profile } from './profile';
import { thresholdFor } from './threshold';
import type { Tracker } from './tracker';

export const auto = defineDetector({
  type: 'auto',
  summary:
    'Studies the data for its kind, seasons and autocorrelation, then alarms on lasting changes of level or spread.',
  reference: 'Romano et al. (2023) for the search over changes; van der Waerden (1952) for normal scores',
  params: {
    warmup: steps(0)
      .default(8)
      .describe(
        'Observations before it may alarm, at the start and after each alarm. They count towards the baseline.',
      ),
  },
  example: {},
  cost: 5,
  study: (_params, history): Profile => study(history),
  describe,
  thresholdFor: (_params, budget, { direction, profile }) => thresholdFor(budget, direction, profile),
  create: ({ warmup }, context) => new Auto(warmup, context),
});

/** With a profile from fewer values than this, from under two weeks, or none, the detector studies its own observations as they come. */
const ADEQUATE = 1000;
const FIRST_STUDY = 24;
const LAST_STUDY = 20_000;

class Auto implements Detector {
  readonly state = {
    memory: new Memory(),
    log: new Log(),
    /** The log's count at the next study, or 0 if there will be none; and its count at the last alarm. */
    nextStudy: 0,
    restartedAt: 0,
    /** The detector's own profile as JSON, which restoring a state replaces whole. */
    learnt: '',
  };
  private tracker?: Tracker;
  private trackerFrom = '';

  constructor(
    private readonly warmup: number,
    private readonly context: DetectorContext<Profile>,
  ) {
    const studied = context.profile?.count ?? 0;
    const tooShort =
      studied < ADEQUATE || (studied * (context.profile?.stepMs ?? Infinity) < ENOUGH_MS && studied < LAST_STUDY);
    if (tooShort) this.state.nextStudy = Math.max(FIRST_STUDY, Math.ceil(1.5 * studied));
    this.tracker = this.track();
    this.tracker?.restart();
  }

  observe(sample: Sample): number {
    const { state } = this;
    if (state.nextStudy > 0) {
      append(state.log, sample);
      // A study in the midst of a jump would take the jump for part of the noise.
      if (state.log.count >= state.nextStudy && !state.memory.extreme) this.studyLog();
    }
    return this.current()?.observe(sample) ?? 0;
  }

  explain(): Finding {
    return this.current()?.explain() ?? { direction: 'up', changeStep: 0, aspect: 'level', before: 0, after: 0 };
  }

  restart(): void {
    this.state.restartedAt = this.state.log.count;
    this.current()?.restart();
  }

  private current(): Tracker | undefined {
    if (this.trackerFrom !== this.state.learnt) this.tracker = this.track();
    return this.tracker;
  }

  private track(): Tracker | undefined {
    const { learnt, memory } = this.state;
    const { direction } = this.context;
    const profile = learnt ? (JSON.parse(learnt) as Profile) : this.context.profile;
    this.trackerFrom = learnt;
    if (!profile || profile.count === 0) return undefined;
    if (profile.kind === 'counts') return new CountTracker(memory, profile, direction, this.warmup);
    return new MeasureTracker(memory, profile, direction, this.warmup);
  }

  /** Adopts a profile of the log, and goes over the present stretch again with it, all but the newest observation. */
  private studyLog(): void {
    const { state, context } = this;
    const { log, memory } = state;
    state.learnt = JSON.stringify(study(historyOf(log, context.weighted, context.profile?.stepMs)));
    const tracker = this.current()!;
    tracker.restart();
    memory.resizing &&= state.restartedAt > 0;
    memory.lagsSeen = memory.expectedSpread = memory.spread.best = 0;
    const sample = new Sample(0);
    for (let index = state.restartedAt; index < log.count - 1; index++) tracker.observe(read(log, index, sample));
    state.nextStudy = log.count < LAST_STUDY / 1.5 ? Math.ceil(1.5 * log.count) : 0;
    if (state.nextStudy === 0) log.entries = new Float64Array(0);
  }
}
