# The bound ln(1/α)/KL is 18.4 steps for a drop of 1σ at α = 1/10,000, and four times that for half the drop.
# The chapter's Page-Hinkley takes twice the bound, because its threshold is far stricter than that α, and it mostly
# misses the half drop, which its running mean absorbs. A CUSUM that is told the baseline and the drop, and given
# exactly that α, beats the bound: the bound is only a limit as α goes to 0.
name: 'Ex 10.1: detection delay beside its bound'
seed: 42
steps: 2000
replicates: 600

stream:
  metrics:
    reward: { type: normal, mean: 5, sd: 1 }

drift:
  - at: 1000
    set: { reward.mean: 4 }

detectors:
  as-printed: { type: page-hinkley, direction: down, delta: 0.5, threshold: 18.4, warmup: 10 }
  best: { type: cusum, direction: down, k: 0.5, baseline: { mean: 5, sd: 1 }, falseAlarmEvery: 10000 }

variants:
  half-shift:
    drift.0.set.reward.mean: 4.5
    detectors.best.k: 0.25
    expect:
      detectors.as-printed.missed: { min: 0.6 }
      detectors.best.delay: { min: 25, max: 52 }

sweep:
  detectors.best.falseAlarmEvery: [10000, 1000]

expect:
  detectors.as-printed.delay: { min: 36, max: 41 }
  detectors.best.delay: { min: 9, max: 16.5 }
