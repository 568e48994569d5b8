# Step 1 of 3: an alarm with one false page a month, tried on six weeks of history.
# shop.csv is synthetic: 2 million searches a day, 2% conversion, purchases about 3 hours late, surges, and one sale.
name: 'On call: one false page a month'

data:
  type: csv
  path: shop.csv
  split: template
  rates:
    cvr: { count: purchases, of: impressions } # The lag is estimated; "lag: 3h" would state it.
  exclude:
    - { from: 2025-01-24 00:00, to: 2025-01-25 23:30 } # The sale. Take this out to be paged for its end.

falseAlarmEvery: 30d # For both detectors and all four templates together.
detectors:
  shop: { type: auto, metric: cvr, direction: down } # The total shows a shop-wide drop soonest,
  template: { type: auto, metric: cvr, direction: down, by: arm } # and this a drop in one template.

expect:
  detectors.shop.alarms: { max: 2 }
  detectors.template.alarms: { max: 2 }
