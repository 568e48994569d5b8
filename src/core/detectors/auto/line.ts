/** A least-squares line, fitted one point at a time. */
export class Line {
  count = 0;
  weight = 0;
  meanTime = 0;
  meanValue = 0;
  /** Weighted sums about the means. */
  timeSquares = 0;
  products = 0;
  valueSquares = 0;
}

export function clearLine(line: Line): void {
  line.count = line.weight = line.meanTime = line.meanValue = line.timeSquares = line.products = line.valueSquares = 0;
}

export function addToLine(line: Line, time: number, value: number, weight: number): void {
  const later = time - line.meanTime;
  const higher = value - line.meanValue;
  const share = weight / (line.weight + weight);
  const pull = line.weight * share;
  line.timeSquares += pull * later * later;
  line.products += pull * later * higher;
  line.valueSquares += pull * higher * higher;
  line.meanTime += share * later;
  line.meanValue += share * higher;
  line.weight += weight;
  line.count += 1;
}

export function lineAt(line: Line, time: number): number {
  return line.meanValue + (line.products / line.timeSquares || 0) * (time - line.meanTime);
}

/** The sum of squares that the line leaves. */
export function misfitOf(line: Line): number {
  return line.valueSquares - (line.products ** 2 / line.timeSquares || 0);
}

/** How many times the error of foreseeing a point exceeds that point's own noise. */
export function uncertaintyAt(line: Line, time: number, weight: number): number {
  return Math.sqrt(1 + weight * (1 / line.weight + (time - line.meanTime) ** 2 / line.timeSquares));
}
