import { error, ProblemError, unknownName } from '../core/problem';
import { indexOfName } from '../sources/files/cells';

/** The columns that a user may name, where the guess is wrong. */
export interface ColumnChoices {
  arm?: string;
  count?: string;
  of?: string;
}

/** Numeric columns by what they count. With no `impressions`, each row is one. */
export interface Counters {
  purchases: string;
  impressions?: string;
  clicks?: string;
  gmv?: string;
  cm2?: string;
}

/** The arm is in a column, or else each arm has columns of its own. */
export type Roles = { armColumn?: string; counters: Counters } | { byArm: Map<string, Counters> };

const USUAL = {
  arm: /^(arm|template|variant|action|item|treatment|ranker|policy|model|group)s?([ _.-]?(id|name))?$/i,
  impressions: /impressions?|searches|views|requests|visits|sessions|exposures?|served/i,
  purchases: /purchase[sd]?|conversions?|converted|orders?|bought|sales/i,
  clicks: /click(s|ed)?/i,
  gmv: /^(gmv|revenue|turnover|amount|order[ _]?value)$/i,
  cm2: /^(cm2|profit)$/i,
};

/** Rates, identifiers, and what `export steps` writes of its detectors and guardrails. */
const NO_COUNT = /rate|ratio|(^|\W|_)id$|^(detectors|guardrails)\./i;

/** `binary` are the numeric columns that hold only 0 and 1. */
export function guessRoles(
  headers: readonly string[],
  numeric: readonly string[],
  binary: readonly string[],
  chosen: ColumnChoices,
): Roles {
  const named = (key: keyof ColumnChoices, among: readonly string[]): string | undefined => {
    const name = chosen[key];
    if (name === undefined) return undefined;
    const found = among[indexOfName(among, name)];
    if (found === undefined)
      throw new ProblemError(unknownName(key === 'arm' ? 'column' : 'numeric column', name, among, []));
    return found;
  };
  const armColumn = named('arm', headers) ?? headers.find((name) => USUAL.arm.test(name));
  const byArm = armColumn === undefined && chosen.count === undefined ? columnsByArm(numeric) : undefined;
  if (byArm) return { byArm };

  const [gmv, cm2] = [USUAL.gmv, USUAL.cm2].map((pattern) => numeric.find((name) => pattern.test(name)));
  const counts = numeric.filter((name) => ![armColumn, gmv, cm2].includes(name) && !NO_COUNT.test(name));
  const like = (pattern: RegExp, among: readonly string[] = counts): string | undefined =>
    among.find((name) => pattern.test(name));
  const clicks = like(USUAL.clicks) ?? like(/^ctr$/i, binary);
  const purchases =
    named('count', numeric) ??
    like(USUAL.purchases) ??
    like(/^(cvr|reward)$/i, binary) ??
    clicks ??
    (binary.length === 1 ? binary[0] : undefined);
  if (purchases === undefined) {
    throw new ProblemError(
      error(
        'no-count',
        [],
        `No column looks like purchases or clicks. Rename one, or name it with --count. The numeric columns are: ${numeric.join(', ')}.`,
      ),
    );
  }
  const impressions =
    named('of', numeric) ??
    like(
      USUAL.impressions,
      counts.filter((name) => name !== purchases),
    );
  if (impressions === undefined && !binary.includes(purchases)) {
    throw new ProblemError(
      error(
        'no-exposure',
        [],
        `"${purchases}" is not just 0 and 1, so a row is not one impression, and no column looks like their number. Rename one to "impressions", or name it with --of.`,
      ),
    );
  }
  const textual = headers.filter((name) => !numeric.includes(name));
  return {
    armColumn: armColumn ?? (textual.length === 1 ? textual[0] : undefined),
    counters: { purchases, impressions, clicks: clicks === purchases ? undefined : clicks, gmv, cm2 },
  };
}

/** Pairs such as `impressions_T0` and `purchases_T0`, by what is left of their names. */
function columnsByArm(numeric: readonly string[]): Map<string, Counters> | undefined {
  const labelled = (pattern: RegExp): Map<string, string> => {
    const labelOf = (name: string): string =>
      name.replace(pattern, '').replace(/^[\W_]*(total[\W_]*)?(\w+="?)?|[\W_]+$/g, '');
    return new Map(
      numeric.filter((name) => pattern.test(name) && labelOf(name) !== '').map((name) => [labelOf(name), name]),
    );
  };
  const [impressions, purchases, clicks] = [USUAL.impressions, USUAL.purchases, USUAL.clicks].map(labelled);
  const counted = purchases.size > 0 ? purchases : clicks;
  const arms = [...impressions.keys()].filter((arm) => counted.has(arm));
  if (arms.length === 0) return undefined;
  const countersOf = (arm: string): Counters => ({
    impressions: impressions.get(arm),
    purchases: counted.get(arm)!,
    clicks: counted === clicks ? undefined : clicks.get(arm),
  });
  return new Map(arms.map((arm) => [arm, countersOf(arm)]));
}
