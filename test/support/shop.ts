import type { Random } from '../../src/core/random';
import { wave } from './noise';

export const SEARCHES_PER_HOUR = 2e6 / 24;
export const CONVERSION = 0.02;
export const LAG_HOURS = 3;

export interface ShopSettings {
  days: number;
  bucketsPerHour: number;
  /** Of the searches, by template. */
  shares: number[];
  /** Searches from this bucket on convert 10% less. */
  dropAt?: number;
}

export interface Template {
  searches: Float64Array;
  purchases: Float64Array;
  /** The searches whose purchases fall due in each bucket. */
  exposure: Float64Array;
}

function poisson(mean: number, random: Random): number {
  if (mean > 100) return Math.round(mean + Math.sqrt(mean) * random.normal());
  let count = 0;
  for (let time = -Math.log(random.uniform()); time < mean; time -= Math.log(random.uniform())) count++;
  return count;
}

/**
 * A shop's counters, made with none of the product's simulation code. Traffic has daily and weekly cycles and a
 * four-hour surge every ten days or so. Conversion has a daily cycle, purchases come after an exponential delay,
 * and each bucket's count has a fifth more variance than Poisson's and the fractions that `increase()` leaves.
 */
export function shop({ days, bucketsPerHour, shares, dropAt = Infinity }: ShopSettings, random: Random): Template[] {
  const length = days * 24 * bucketsPerHour;
  let surgeEnd = 0;
  const traffic = Float64Array.from({ length }, (_, step) => {
    if (random.uniform() < 1 / (240 * bucketsPerHour)) surgeEnd = step + 4 * bucketsPerHour;
    const hour = step / bucketsPerHour;
    const cycles = (1 + 0.6 * wave(hour, 24)) * (1 + 0.15 * wave(hour, 168));
    return (SEARCHES_PER_HOUR / bucketsPerHour) * cycles * (step < surgeEnd ? 2.5 : 1);
  });
  // A geometric delay in buckets, with the stated mean.
  const arriving = 1 / (1 + LAG_HOURS * bucketsPerHour);
  return shares.map((share) => {
    const searches = traffic.map((all) => poisson(all * share, random));
    const exposure = new Float64Array(length);
    let due = searches[0];
    let buying = due * CONVERSION;
    const purchases = searches.map((count, step) => {
      const conversion = CONVERSION * (1 + 0.1 * wave(step / bucketsPerHour + 4, 24)) * (step >= dropAt ? 0.9 : 1);
      exposure[step] = due += arriving * (count - due);
      buying += arriving * (count * conversion - buying);
      return poisson(random.gamma(5 * buying) / 5, random) * (1 + 0.005 * random.normal());
    });
    return { searches, purchases, exposure };
  });
}
