# Two metrics start to move together, and neither's mean or spread changes. No detector of one metric can see that,
# and one of the joint mean only stumbles on it. All three have the same false-alarm budget.
name: 'Ex 10.4: only the correlation changes'
seed: 42
steps: 2000
replicates: 300

stream:
  metrics:
    gmv: { type: normal, mean: 0, sd: 1 }
    ctr: { type: normal, mean: 0, sd: 1 }

drift:
  - at: 1000
    set: { correlation: [[1, 0.8], [0.8, 1]] }

detectors:
  covariance: { type: covariance, metrics: [gmv, ctr] }
  mcusum: { type: mcusum, metrics: [gmv, ctr] }
  gmv-alone: { type: cusum, metric: gmv }

expect:
  detectors.covariance.delay: { max: 100 }
  detectors.covariance.missed: { max: 0.05 }
  detectors.gmv-alone.missed: { min: 0.8 }
