# Shoppers go off the best ranking template, and take to one that the bandit has given up on.
# Three ways to live with that, on the same luck. Run it, then change a number and run it again.
name: Preference drift
seed: 42
steps: 3000
replicates: 200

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

# An alarm with a false-alarm budget. When it rings, the learner starts over behind a
# fallback, and gets its traffic back once it has shown that it earns as much.
policy: { type: thompson }

detectors:
  cvr-drop: { type: glr, metric: cvr, direction: down, falseAlarmEvery: 5000 }

onAlarm:
  adapt: { type: reset }
  fallback: { type: static, arm: T0 }
  restore: { type: probe, share: 0.5 }

variants:
  # The textbook's system: a guessed threshold, a learner that cannot see the arms' means, and a timer.
  chapter:
    environment.noiseFeatures: 5
    policy: { type: linucb, alpha: 1.5, intercept: false }
    detectors.cvr-drop: { type: page-hinkley, metric: reward, direction: down, delta: 0.01, threshold: 30, patience: 5 }
    onAlarm: { fallback: { type: static, arm: T0 }, restore: { type: timer, steps: 100 }, learnDuringFallback: false }
    expect: { regret: { min: 5100, max: 5500 } }

  # No alarm at all: a policy that follows drift by itself.
  adaptive:
    policy: { type: adaptive }
    detectors: null
    onAlarm: null
    expect: { regret: { max: 1060 } }

expect:
  regret: { max: 1700 }
  detectors.cvr-drop.falseAlarms: { max: 0.4 }
