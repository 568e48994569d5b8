# Two weeks of a shop's search traffic, every 15 minutes. The file is synthetic: traffic and latency
# follow the day, the log has one gap, and conversion falls from 2% to 1.7% on 13 March at 14:00.
# Point "path" at a file of your own, or follow this one with "Driftlab: Watch" while you add rows to it.
name: Metric log

data:
  type: csv
  path: metric-log.csv
  rates:
    cvr: { count: purchases, of: searches, lag: 0 }
  changes: [2025-03-13 14:00] # Known here, so that delay and false alarms can be scored.

falseAlarmEvery: 30d
detectors:
  conversion: { type: auto, metric: cvr, direction: down }
  latency: { type: auto, metric: latencyMs, direction: up }

guardrails:
  slow: { type: slo, metric: latencyMs, stat: p95, max: 110, window: 6h }

expect:
  detectors.conversion.delay: { max: 12 }
  detectors.conversion.falseAlarms: { max: 0 }
  detectors.latency.alarms: { max: 0 }
