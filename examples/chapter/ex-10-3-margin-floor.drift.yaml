# T2's margin of 10% is under the floor, so it is masked before the policy chooses.
# With CM2 as the reward the floor hardly matters, since the policy soon drops T2 by itself. It matters when T2 converts
# best and the reward is GMV: without the floor the policy lives on T2, and earns more GMV but much less CM2.
name: 'Ex 10.3: a floor on margin'
seed: 42
steps: 3000
replicates: 200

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

variants:
  no-floor:
    guardrails.margin: null
    expect: { armShare.T2: { min: 0.01, max: 0.05 } }
  tempting:
    environment.reward: gmv
    environment.arms.T2.cvr: 0.25
    expect: { armShare.T2: { max: 0 }, cm2: { min: 1.9 } }
  tempting-no-floor:
    environment.reward: gmv
    environment.arms.T2.cvr: 0.25
    guardrails.margin: null
    expect: { armShare.T2: { min: 0.85 }, cm2: { max: 1.3 } }

expect:
  armShare.T2: { max: 0 }
  reward: { min: 2.3 }
