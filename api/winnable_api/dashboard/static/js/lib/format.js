// Numbers and times in words.

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const rounded = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** Takes a string or a BigInt too, as PySolFC's deal numbers need. */
export const count = (number) => whole.format(number);

export const compact = (number) => short.format(number);

export const roughly = (number) => rounded.format(number);

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

export const percent = (fraction, decimals = 2) => `${(100 * fraction).toFixed(decimals)}%`;

/** A rate and its bounds, with the decimals that the interval deserves. */
export function rate(interval) {
  const decimals = decimalsFor(interval);
  const [estimate, low, high] = values(interval).map((value) => percent(value, decimals));
  return { estimate, range: `${low} to ${high}` };
}

/** A difference of rates and its bounds, in percentage points with their signs. */
export function points(interval) {
  const decimals = decimalsFor(interval);
  const [estimate, low, high] = values(interval).map((value) => {
    const size = Math.abs(100 * value).toFixed(decimals);
    return Number(size) ? (value < 0 ? "−" : "+") + size : size;
  });
  return { estimate, range: `${low} to ${high}` };
}

export const pValue = (p) => (p < 0.0001 ? "p < 0.0001" : `p = ${p.toPrecision(2)}`);

export function duration(seconds) {
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  const rest = Math.round(seconds);
  const minutes = Math.floor(rest / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${count(hours / 24)} days`;
  if (hours) return `${hours} h ${minutes % 60} min`;
  return minutes ? `${minutes} min ${rest % 60} s` : `${rest} s`;
}

export function byteSize(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3);
  return `${roughly(bytes / 1000 ** power)} ${["bytes", "kB", "MB", "GB"][power]}`;
}

export const moment = (text) =>
  new Date(text).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const values = ({ estimate, low, high }) => [estimate, low, high];

/** As on the command line. */
function decimalsFor({ low, high }) {
  return Math.max(2, Math.ceil(-Math.log10(Math.max(high - low, 1e-8) * 100)) + 1);
}
