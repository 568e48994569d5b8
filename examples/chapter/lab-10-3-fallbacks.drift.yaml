# The checkpoint is the worst fallback here, not the best: it remembers that T1 was good, and T1 is what broke.
# Thompson sampling earns most during the fallback because it looks again. Even so it only ties with having no
# fallback at all, since it is the reset that repairs things.
name: 'Lab 10.3: who should serve during a fallback?'
seed: 42
steps: 3000
replicates: 300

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

policy: { type: linucb }

detectors:
  reward-drop: { type: page-hinkley, direction: down, falseAlarmEvery: 10000 }

onAlarm:
  adapt: { type: reset }
  fallback: { type: static, arm: T0 }
  restore: { type: timer, steps: 100 }

variants:
  thompson:
    onAlarm.fallback: { type: thompson }
    expect: { fallbackReward: { min: 1.8 }, recovery: { max: 250 } }
  checkpoint:
    onAlarm.fallback: { type: checkpoint }
    expect: { fallbackReward: { max: 0.8 } }
  no-fallback:
    onAlarm: { adapt: { type: reset } }
    expect: { reward: { min: 2.7 } }
  probed:
    onAlarm.restore: { type: probe }
    expect: { reward: { min: 2.65 } }

expect:
  fallbackReward: { min: 0.85, max: 1.15 }
  recovery: { max: 300 }
