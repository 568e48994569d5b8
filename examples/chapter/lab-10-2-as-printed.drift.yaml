# The chapter's demo falls back about 17 times whether the drift is early, small or absent: its threshold of 30 is
# about one purchase. Its LinUCB has no intercept, so it cannot learn which template is best either.
# The whole system earns less than serving templates at random.
name: 'Lab 10.2: the demo as printed'
seed: 42
steps: 3000
replicates: 200

environment:
  type: templates
  noise: 0.5
  noiseFeatures: 5
  arms:
    T0: { cvr: 0.05, price: 50, margin: 0.4 }
    T1: { cvr: 0.12, price: 60, margin: 0.4, ranking: { type: reverse-top, k: 5 } }
    T2: { cvr: 0.08, price: 45, margin: 0.4, ranking: { type: shuffle-top, k: 10 } }
    T3: { cvr: 0.06, price: 55, margin: 0.4, ranking: { type: rotate, by: 2 } }

drift:
  - at: 1500
    set: { T1.cvr: 0.02, T3.cvr: 0.15 }

policy: { type: linucb, alpha: 1.5, intercept: false }

detectors:
  reward-drop: { type: page-hinkley, direction: down, delta: 0.01, threshold: 30, patience: 5 }

onAlarm:
  fallback: { type: static, arm: T0 }
  restore: { type: timer, steps: 100 }
  learnDuringFallback: false

variants:
  early: { drift.0.at: 500 }
  small: { drift.0.set: { T1.cvr: 0.08, T3.cvr: 0.12 } }
  no-drift: { drift: null }
  no-monitor:
    onAlarm: null
    expect: { reward: { min: 1.68, max: 1.8 } }
  random:
    policy: { type: random }
    onAlarm: null
    expect: { reward: { min: 1.56, max: 1.65 } }

expect:
  fallbacks: { min: 15.5, max: 18.5 }
  reward: { min: 1.27, max: 1.4 }
