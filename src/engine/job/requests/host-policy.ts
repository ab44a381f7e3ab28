// The one judge of which addresses may be requested. It is asked before every request and every redirect hop.
import { Unresolved } from '../../refusal.ts';
import { isPrivateHost, isSignOut } from '../../addresses.ts';

export interface Access {
  /** The address that the run starts on. */
  start: string;
  /** Hosts that the user named or granted. They may be private. */
  granted?: readonly string[];
  /** More hosts, which must be public. */
  allowed?: readonly string[];
}

/** The host as `URL` spells it, from a name that may have been typed with a scheme or a port. */
export const hostOf = (name: string): string =>
  URL.parse(name.includes('://') ? name : `http://${name}`)?.hostname ?? name.toLowerCase();

export class HostPolicy {
  readonly #start: URL | null;
  readonly #granted: Set<string>;
  readonly #allowed: Set<string>;

  constructor({ start, granted = [], allowed = [] }: Access) {
    this.#start = URL.parse(start);
    this.#granted = new Set(granted.map(hostOf));
    this.#allowed = new Set(allowed.map(hostOf));
  }

  /** A start that looks public must not turn out private unless the user granted it. */
  mayBePrivate(host: string): boolean {
    return this.#granted.has(host) || (host === this.#start?.hostname && isPrivateHost(host));
  }

  /** Why the address must not be requested, if it must not. */
  check(address: string): Unresolved | undefined {
    const url = URL.parse(address);
    if (!url || !/^https?:$/.test(url.protocol))
      return new Unresolved('bad_url', 'This is not an http or https address.');
    if (url.username || url.password)
      return new Unresolved(
        'credentials',
        'The address holds a user name or password. Remove it, and sign in instead.',
      );
    if (!this.#reaches(url))
      return new Unresolved(
        'host_not_allowed',
        `The host ${url.host} is not allowed. Allow it if you trust it.`,
      );
    if (isPrivateHost(url.hostname) && !this.mayBePrivate(url.hostname))
      return new Unresolved(
        'private_address',
        `${url.hostname} is a private address. Allow that host yourself if you trust it.`,
      );
    if (isSignOut(url) && url.href !== this.#start?.href)
      return new Unresolved('sign_out', 'The link would sign you out, so it was not opened.');
    return undefined;
  }

  #reaches({ hostname, port }: URL): boolean {
    if (this.#granted.has(hostname)) return true;
    if (hostname !== this.#start?.hostname) return this.#allowed.has(hostname);
    // Another port of a private machine is another program.
    return !isPrivateHost(hostname) || port === this.#start.port;
  }
}
