/** `counted(1200, 'row')` is "1,200 rows". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
}

/** "today, 14:05", or the date where it is another day. */
export function moment(isoTime: string): string {
  const time = new Date(isoTime);
  return time.toDateString() === new Date().toDateString()
    ? `today, ${time.toLocaleTimeString([], { timeStyle: 'short' })}`
    : time.toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
}

/** The last step of an address, as it was typed. */
export function fileName(address: string): string {
  const { pathname, host } = new URL(address);
  const step = pathname.split('/').findLast(Boolean) ?? host;
  // Unlike `decodeURIComponent`, this takes a stray percent sign.
  return new URLSearchParams(`step=${step.replace(/[+&]/g, encodeURIComponent)}`).get('step')!;
}

/** An address as people say it: without its scheme and query. */
export function shortAddress(address: string): string {
  const url = URL.parse(address);
  if (url?.protocol === 'file:') return fileName(address);
  return url?.host ? url.host + url.pathname.replace(/\/$/, '') : address;
}

/** An address in which the query matters. Any other text stays as it is. */
export const withoutScheme = (text: string): string => text.replace(/^https?:\/\/(www\.)?/, '');

/** "12 kB", "3.4 MB". */
export function fileSize(bytes: number): string {
  const [size, unit] =
    bytes < 1e6 ? [Math.ceil(bytes / 1e3), 'kB'] : bytes < 1e9 ? [bytes / 1e6, 'MB'] : [bytes / 1e9, 'GB'];
  return `${size.toLocaleString([], { maximumFractionDigits: 1 })} ${unit}`;
}

export const listed = (parts: string[]): string => new Intl.ListFormat('en-GB').format(parts);
