// Importing the one generator keeps seedrandom's others, and its use of Node's crypto, out of the bundles.
declare module 'seedrandom/lib/tychei' {
  export default function tychei(
    seed: string,
    options: { state: true | object },
  ): { int32: () => number; state(): object };
}
