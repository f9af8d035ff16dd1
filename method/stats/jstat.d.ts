// jstat ships no types. These are the functions that we use.
declare module 'jstat' {
  const jstat: {
    normal: { cdf(x: number, mean: number, sd: number): number; pdf(x: number, mean: number, sd: number): number };
    studentt: { cdf(x: number, df: number): number; inv(p: number, df: number): number };
    combinationln(n: number, k: number): number;
  };
  export default jstat;
}
