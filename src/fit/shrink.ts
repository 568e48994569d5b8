export interface Trials {
  successes: number;
  trials: number;
}

/**
 * Rates pulled towards the common one, the more so the thinner their data: the beta-binomial model, with the spread
 * between true rates estimated as DerSimonian and Laird (1986) do.
 */
export function shrinkRates(groups: readonly Trials[]): number[] {
  const sum = (part: (group: Trials) => number): number => groups.reduce((total, group) => total + part(group), 0);
  const trials = sum((group) => group.trials);
  // Half a success keeps a rate off 0 and 1, where it would claim certainty.
  const common = Math.min(1, (sum((group) => group.successes) + 0.5) / (trials + 1));
  const noise = common * (1 - common);
  const scatter = sum((group) =>
    group.trials > 0 ? (group.successes - common * group.trials) ** 2 / group.trials : 0,
  );
  const spread = (scatter - (groups.length - 1) * noise) / (trials - sum((group) => group.trials ** 2) / trials);
  // The prior is worth this many trials, and never more than all the data.
  const weight = groups.length > 1 && spread > 0 ? Math.min(trials, Math.max(1, noise / spread - 1)) : trials;
  return groups.map((group) => Math.min(1, (group.successes + weight * common) / (group.trials + weight)));
}
