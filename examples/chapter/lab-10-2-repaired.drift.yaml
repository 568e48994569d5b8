# Three repairs double the reward: LinUCB gets an intercept and a bonus on the reward's scale, the threshold is
# calibrated to a budget, and an alarm resets the learner instead of parking traffic on T0.
# Many drifts still raise no alarm. The policy often finds T3 by itself first, and a small drop needs about 1,000 steps.
name: 'Lab 10.2: the demo repaired'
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

policy: { type: linucb }

detectors:
  reward-drop: { type: page-hinkley, direction: down, falseAlarmEvery: 10000 }

onAlarm:
  adapt: { type: reset }

variants:
  early: { drift.0.at: 500 }
  small:
    drift.0.set: { T1.cvr: 0.08, T3.cvr: 0.12 }
    expect: { reward: { min: 2.3 } }
  no-drift:
    drift: null
    expect: { detectors.reward-drop.alarms: { max: 0.35 } }
  no-monitor:
    onAlarm: null
    expect: { reward: { min: 2.45, max: 2.7 } }

expect:
  reward: { min: 2.7 }
  detectors.reward-drop.falseAlarms: { max: 0.35 }
