# Each limit on Delta-Rank is one point of the frontier between reward and stability.
# A limit of 0.3 on the mean over 50 steps costs almost nothing. The same limit on each step forbids every change of
# template, so the policy is stuck on T0. The chapter's measure, by set, never passes 0.2 here, so 0.3 forbids nothing.
name: 'Ex 10.2: what a stable ranking costs'
seed: 42
steps: 3000
replicates: 100

environment:
  type: templates
  noise: 0.5
  deltaRank: { k: 10, measure: weighted }
  arms:
    T0: { cvr: 0.05, price: 50, margin: 0.4 }
    T1: { cvr: 0.12, price: 60, margin: 0.4, ranking: { type: reverse-top, k: 5 } }
    T2: { cvr: 0.08, price: 45, margin: 0.4, ranking: { type: shuffle-top, k: 10 } }
    T3: { cvr: 0.06, price: 55, margin: 0.4, ranking: { type: rotate, by: 2 } }

drift:
  - at: 1500
    set: { T1.cvr: 0.02, T3.cvr: 0.15 }

policy: { type: thompson }

guardrails:
  stability: { type: rank-stability, k: 10, measure: weighted, window: 50, max: 0.3 }

variants:
  each-step: { guardrails.stability.window: 1 }
  by-set: { guardrails.stability.window: 1, guardrails.stability.measure: set }

sweep:
  guardrails.stability.max: [1, 0.3, 0.1, 0.05, 0.02, 0]

expect:
  guardrails.stability.value: { max: 0.3 }
  reward: { min: 0.95, max: 2.35 }
