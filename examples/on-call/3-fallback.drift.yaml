# Step 3 of 3: is a fallback worth it?
# A month of a shop with 2 million searches a day. For three days, its best template loses a fifth of its purchases.
name: 'On call: what a fallback is worth'
stepEvery: 30m
steps: 30d
replicates: 100

environment:
  type: templates
  traffic:
    mean: 41667 # searches a step
    season:
      - { period: 1d, amplitude: 0.6, peak: 19h }
      - { period: 7d, amplitude: 0.15, peak: 5d }
  rewardDelay: { mean: 3h }
  arms:
    T0: { cvr: 0.020, price: 50, margin: 0.3 }
    T1: { cvr: 0.022, price: 50, margin: 0.3 }
    T2: { cvr: 0.019, price: 50, margin: 0.3 }
    T3: { cvr: 0.018, price: 50, margin: 0.3 }

drift:
  - at: { from: 14d, to: 21d }
    for: 3d
    scale: { T1.cvr: 0.8 }

policy: { type: thompson }

falseAlarmEvery: 30d
detectors:
  cvr-drop: { type: auto, metric: cvr, direction: down, by: arm }

# The old default template serves until the bandit is seen to earn as much again.
onAlarm:
  fallback: { type: static, arm: T0 }
  restore: { type: probe, share: 0.2, tolerance: 0, memory: 100 }

incidentsPerYear: 4

expect:
  detectors.cvr-drop.missed: { max: 0.05 }
  money.netPerYear: { min: 0 }
