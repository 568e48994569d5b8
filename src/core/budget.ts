/** Steps per false alarm for a detector that states neither a budget nor a threshold. */
export const DEFAULT_BUDGET = 10_000;
