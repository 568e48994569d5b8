# GMV rises by 5σ while CTR and CVR fall. Any detector that looks both ways catches that in a few steps; the chapter's
# univariate one misses it only because it watches for a drop. Watching metrics together pays in "subtle", where each
# moves by 0.4σ: mcusum adds them up, while T², which squares each row first, sees nothing.
name: 'Ex 10.4: several metrics at once'
seed: 42
steps: 1400
replicates: 300

stream:
  metrics:
    gmv: { type: normal, mean: 10, sd: 1 }
    ctr: { type: normal, mean: 0.2, sd: 0.02 }
    cvr: { type: normal, mean: 0.1, sd: 0.01 }

drift:
  - at: 1000
    set: { gmv.mean: 15, ctr.mean: 0.12, cvr.mean: 0.08 }

detectors:
  t2: { type: t2-cusum, metrics: [gmv, ctr, cvr], k: 6, threshold: 30, warmup: 200 }
  mcusum: { type: mcusum, metrics: [gmv, ctr, cvr], falseAlarmEvery: 20000 }
  gmv-either-way: { type: cusum, metric: gmv, falseAlarmEvery: 20000 }
  gmv-as-printed: { type: page-hinkley, metric: gmv, direction: down, delta: 0.01, threshold: 30 }

variants:
  subtle:
    drift.0.set: { gmv.mean: 10.4, ctr.mean: 0.192, cvr.mean: 0.096 }
    expect:
      detectors.mcusum.delay: { max: 60 }
      detectors.gmv-either-way.delay: { min: 90 }
      detectors.t2.missed: { min: 0.9 }

expect:
  detectors.t2.falseAlarmShare: { max: 0.05 }
  detectors.t2.delay: { max: 5 }
  detectors.gmv-either-way.missed: { max: 0.1 }
  detectors.gmv-as-printed.missed: { min: 0.9 }
