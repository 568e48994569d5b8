/** The most that a scenario may ask for. Each is well above what users bring, and keeps time and memory bounded. */
export const LIMITS = {
  textLength: 1_000_000,
  nesting: 32,
  aliases: 1000,
  /** In one mapping. */
  keys: 10_000,
  /** Reported at once. */
  problems: 200,
  steps: 2_000_000_000,
  replicates: 1_000_000,
  variants: 10_000,
  /** Variants times replicates. */
  runs: 5_000_000,
  /** Variants times the values in a scenario. */
  gridValues: 1_000_000,
  arms: 1000,
  segments: 64,
  features: 100,
  items: 1000,
  metrics: 500,
  detectors: 500,
  changes: 100_000,
  window: 1_000_000,
  patience: 1000,
  traffic: 1e9,
} as const;
