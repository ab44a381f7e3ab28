/** The host permission that covers an address: its scheme and host, on any port. */
export function sitePatternOf(url: string): string {
  const { protocol, hostname } = new URL(url);
  return `${protocol}//${hostname}/*`;
}
