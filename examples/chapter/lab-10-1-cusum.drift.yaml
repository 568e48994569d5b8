# Two sums, one for each direction, catch a rise and a drop of 1σ alike, in about threshold / (shift − k) = 20 steps.
# The lab's function uses a running mean and raw units, which makes it Page-Hinkley. The two agree while σ is 1; in
# other units CUSUM is unchanged and the lab's function alarms all the time.
name: 'Lab 10.1: two-sided CUSUM'
seed: 42
steps: 1500
replicates: 600

stream:
  metrics:
    value: { type: normal, mean: 0, sd: 1 }

drift:
  - at: 1000
    set: { value.mean: 1 }

detectors:
  cusum: { type: cusum, k: 0.5, threshold: 10 }
  as-printed: { type: page-hinkley, delta: 0.5, threshold: 10 }

variants:
  drop: { drift.0.set.value.mean: -1 }
  five-times-the-units:
    stream.metrics.value.sd: 5
    drift.0.set.value.mean: 5
    expect:
      detectors.cusum.delay: { min: 18, max: 23 }
      detectors.as-printed.falseAlarmShare: { min: 0.99 }

expect:
  detectors.cusum.delay: { min: 18, max: 23 }
  detectors.as-printed.delay: { min: 18, max: 23 }
  detectors.cusum.falseAlarmShare: { max: 0.03 }
