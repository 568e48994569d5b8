# Step 2 of 3: how soon would that alarm catch a drop?
# Each replicate takes purchases out of the same history, from another moment on.
name: 'On call: how soon a drop is caught'
replicates: 100

data:
  type: csv
  path: shop.csv
  split: template
  rates:
    cvr: { count: purchases, of: impressions }
  exclude:
    - { from: 2025-01-24 00:00, to: 2025-01-25 23:30 }

drift:
  - at: { from: 21d, to: 35d }
    scale: { cvr: 0.9 } # Every template. "cvr.T2" would be one.

falseAlarmEvery: 30d
detectors:
  shop: { type: auto, metric: cvr, direction: down }
  template: { type: auto, metric: cvr, direction: down, by: arm }

sweep:
  drift.0.scale.cvr: [0.98, 0.97, 0.95, 0.9, 0.8, 0.5]

expect:
  detectors.shop.missed: { max: 0.05 }
