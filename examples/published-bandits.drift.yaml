# Problem 1 of Besson and Kaufmann (2019): three arms, one of which changes every 1,000 steps.
# `adaptive` is told nothing. Each baseline has the paper's tuning, and is expected within 15% of its published regret.
name: Adaptive against the published policies
seed: 42
steps: 5000
replicates: 200

environment:
  type: bernoulli
  arms:
    A: { p: 0.3 }
    B: { p: 0.5 }
    C: { p: 0.9 }

drift:
  - { at: 1000, set: { B.p: 0.2 } }
  - { at: 2000, set: { C.p: 0.1 } }
  - { at: 3000, set: { A.p: 0.7 } }
  - { at: 4000, set: { B.p: 0.5 } }

policy: { type: adaptive }

expect:
  regret: { max: 37 } # half that of the best published policy

variants:
  glr-klucb: # published: 74
    policy: { type: glr-klucb, changes: 4, exploration: 3 }
    expect: { regret: { min: 63, max: 85 } }

  glr-klucb-retuned: # a narrower bound than the paper's code has, and the best known
    policy: { type: glr-klucb, changes: 4 }
    expect: { regret: { min: 38, max: 52 } }

  discounted-thompson: # published: 209
    policy: { type: discounted-thompson, gamma: 0.95, fade: served }
    expect: { regret: { min: 178, max: 240 } }

  sw-ucb: # the paper's window; it publishes no figure for this bound
    policy: { type: sw-ucb, window: 206 }
    expect: { regret: { min: 85 } }

  klucb: # published: 270
    policy: { type: klucb }
    expect: { regret: { min: 230, max: 310 } }

  thompson: # published: 493
    policy: { type: thompson }
    expect: { regret: { min: 419, max: 567 } }
