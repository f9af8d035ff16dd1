// How messages and reports both write a value.

export function duration(seconds: number): string {
  if (seconds < 59.5) return `${seconds < 10 ? Number(seconds.toFixed(1)) : Math.round(seconds)}s`;
  const whole = Math.round(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor((whole % 3600) / 60)];
  const padded = (value: number) => String(value).padStart(2, '0');
  return hours ? `${hours}h${padded(minutes)}m` : `${minutes}m${padded(whole % 60)}s`;
}

/** Cents from a dollar up, and three significant digits below it. */
export function dollars(usd: number): string {
  const rounded = Number(usd >= 1 ? usd.toFixed(2) : usd.toPrecision(3));
  return `$${rounded.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 12 })}`;
}

/** For a command that a person will paste. */
export const shellWord = (text: string): string =>
  /^\w[\w.:@/-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

const MOST_NAMED = 10;

/** A list that a sentence can hold. */
export const someOf = (names: readonly string[]): string =>
  names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '');
