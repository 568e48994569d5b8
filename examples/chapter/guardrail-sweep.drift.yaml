# The margin floor keeps T2 out, while a limit on the mean Delta-Rank rations the switches between the rest.
# Even a limit of 0.02, one switch in about 50 steps, leaves enough to learn from. Only 0 pins the policy to T0.
name: 'Ex 10.2 and 10.3: both guardrails at once'
seed: 42
steps: 3000
replicates: 100

environment:
  type: templates
  noise: 0.5
  arms:
    T0: { cvr: 0.05, price: 50, margin: 0.4 }
    T1: { cvr: 0.12, price: 60, margin: 0.3, ranking: { type: reverse-top, k: 5 } }
    T2: { cvr: 0.08, price: 45, margin: 0.1, ranking: { type: shuffle-top, k: 10 } }
    T3: { cvr: 0.06, price: 55, margin: 0.45, ranking: { type: rotate, by: 2 } }

drift:
  - at: 1500
    set: { T1.cvr: 0.02, T3.cvr: 0.15 }

policy: { type: thompson }

guardrails:
  margin: { type: cm2-floor, min: 0.15 }
  stability: { type: rank-stability, k: 10, measure: weighted, window: 50, max: 0.3 }

variants:
  early: { drift.0.at: 500 }

sweep:
  guardrails.stability.max: [1, 0.3, 0.1, 0.05, 0.02, 0]

expect:
  armShare.T2: { max: 0 }
