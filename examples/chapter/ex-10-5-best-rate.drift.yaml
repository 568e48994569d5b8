# Two templates trade places and back, once in each period. A low rate lags behind them and a high one chases noise,
# so regret is least in between: near 1 for the slow swing and 3 for the faster. The fastest wants the highest rate.
name: 'Ex 10.5: the best learning rate grows with the speed of drift'
seed: 42
steps: 8000
replicates: 60

environment:
  type: bernoulli
  arms:
    T1: { p: 0.8 }
    T2: { p: 0.2 }

drift:
  - at: 0
    period: 8000
    set: { T1.p: 0.2, T2.p: 0.8 }

policy: { type: reinforce }

variants:
  faster:
    drift.0.period: 2000
    expect: { regret: { min: 250, max: 1100 } }
  fastest:
    drift.0.period: 500
    expect: { regret: { min: 550 } }

sweep:
  policy.rate: [0.3, 1, 3, 10, 30]

expect:
  regret: { max: 900 }
