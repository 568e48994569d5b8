# A detector of your own: my-cusum.ts writes Lab 10.1's CUSUM from scratch.
# Both are calibrated to the same false-alarm budget, so their delays can be compared.
# Most are alike. The built-in one has a few long ones, when a false alarm has sent it back to its warm-up.
name: Your own detector
steps: 2000
replicates: 400

stream:
  metrics:
    x: { type: normal, mean: 0, sd: 1 }

drift:
  - at: 1000
    set: { x.mean: 1 }

detectors:
  mine: { type: module, path: ./my-cusum.ts, delta: 0.5, falseAlarmEvery: 5000 }
  built-in: { type: cusum, k: 0.5, falseAlarmEvery: 5000 }

expect:
  detectors.mine.delay90: { min: 18, max: 30 }
  detectors.built-in.missed: { max: 0.05 }
