/** The line of a program's output that best says why it failed. */
export function complaintIn(output: string): string {
  const lines = output.split('\n').filter((line) => line.trim());
  const line = lines.find((candidate) => /fatal|panic|error/i.test(candidate)) ?? lines.at(-1);
  return line?.trim().slice(0, 300) ?? 'it printed nothing';
}
