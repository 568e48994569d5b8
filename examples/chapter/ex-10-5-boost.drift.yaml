# Does doubling REINFORCE's rate after an alarm help? Read the paired differences in regret.
# Doubling it for 50 steps, as the chapter does, saves 3% at most. Doubling it for good helps much when the rate was too
# low, and hurts when it was already high. Choosing the rate well matters more than either.
name: 'Ex 10.5: boosting the learning rate after an alarm'
seed: 42
steps: 4000
replicates: 150

environment:
  type: templates
  noise: 0.5
  arms:
    T0: { cvr: 0.05, price: 50, margin: 0.4 }
    T1: { cvr: 0.12, price: 60, margin: 0.4, ranking: { type: reverse-top, k: 5 } }
    T2: { cvr: 0.08, price: 45, margin: 0.4, ranking: { type: shuffle-top, k: 10 } }
    T3: { cvr: 0.06, price: 55, margin: 0.4, ranking: { type: rotate, by: 2 } }

drift:
  - at: 1500
    set: { T1.cvr: 0.02, T3.cvr: 0.15 }

policy: { type: reinforce, rate: 0.1 }

detectors:
  reward-drop: { type: page-hinkley, direction: down, delta: 1.2, threshold: 150 }

variants:
  double-for-50: { onAlarm: { adapt: { type: boost, factor: 2, steps: 50 } } }
  double-for-good: { onAlarm: { adapt: { type: boost, factor: 2, steps: 2500 } } }

sweep:
  policy.rate: [0.1, 0.3, 1]

expect:
  regret: { min: 1800, max: 3200 }
