/**
 * Tells tokens from data by how they behave in a run. A random value is a token if the links of all rows share it, if
 * it stands in the page's own address, or if the page declares it. It is data if it differs from row to row, if a
 * field gives it, or if nothing else tells two pages apart.
 */
import { namesSubject, namingParameters, parametersOf, type TokenRules } from '../address-tokens.ts';
import { groupBy } from '../grouping.ts';
import type { Batch } from '../plan/batch.ts';
import { decoded, isMasked, looksRandom, TokenValues, UUID } from '../token-values.ts';

type Parameter = [name: string, value: string];

const isAddress = (value: string): boolean => /^https?:\/\/|^\.{0,2}\/|[?;].*=/.test(value.slice(0, 2000));

const randomParameters = (address: string): Parameter[] =>
  parametersOf(address).filter(([name, value]) => looksRandom(value) && !namesSubject(name));

/** How one parameter has gone in the links of one field. */
interface Course {
  name: string;
  value: string;
  link: string;
  /** Two different links have it. */
  isShared: boolean;
  hasChanged: boolean;
}

export class TokenFinder {
  readonly #spared = new Set<string>();
  readonly #suspects = new Set<string>();
  readonly #dataNames = new Set<string>();
  readonly #declared = new Set<string>();
  readonly #dataValues = new Set<string>();
  #courses = new Map<string, Course>();
  /** The random parameters of the pages so far, by what else their addresses hold. */
  #pages = new Map<string, Map<string, string>>();

  declare(tokens: Iterable<string>): void {
    for (const token of tokens) this.#declared.add(token);
  }

  /** Takes a batch, or some of its rows. */
  add({ url, facts, tokens = [] }: Pick<Batch, 'url' | 'facts' | 'tokens'>): void {
    this.declare(tokens);
    const links = facts.filter(
      ({ value }) => (this.#declared.size || value.includes('=')) && isAddress(value),
    );
    const constants = this.#addPage(url);
    for (const [field, column] of groupBy(links, (fact) => fact.field))
      constants.push(...this.#addColumn(field, [...new Set(column.map(({ value }) => value))]));
    if (!constants.length && !this.#declared.size) return;
    const plain = facts.flatMap(({ value }) => (value.length < 8 || isAddress(value) ? [] : value));
    const words = new Set(plain.flatMap((text) => [text, ...text.split(/[^\w+/=.~-]+/)]));
    for (const word of words) if (this.#declared.has(word)) this.#dataValues.add(word);
    for (const segment of url.split(/[?#;]/, 1)[0]!.split('/')) words.add(segment);
    for (const [name, value] of constants) if (words.has(value)) this.#dataNames.add(name);
  }

  /** The next run has another token, which is no sign that a parameter names a row. */
  endRun(): void {
    for (const { name, isShared, hasChanged } of this.#courses.values())
      if (isShared && !hasChanged) this.#suspects.add(name);
    this.#courses = new Map();
    this.#pages = new Map();
  }

  get rules(): TokenRules {
    return {
      spared: this.#spared,
      names: new Set([...this.#suspects].filter((name) => !this.#dataNames.has(name))),
      declared: new TokenValues([...this.#declared].filter((value) => !this.#dataValues.has(value))),
    };
  }

  #addPage(url: string): Parameter[] {
    // A restored run has its tokens masked, and shares pages with runs that have them.
    for (const [name, value] of parametersOf(url)) if (isMasked(value)) this.#suspects.add(name);
    const random = randomParameters(url);
    if (!random.length) return [];
    const rest = random.reduce((text, [, value]) => text.replace(value, ''), decoded(url));
    const first = this.#pages.get(rest) ?? this.#pages.set(rest, new Map(random)).get(rest)!;
    for (const [name, value] of random)
      (first.get(name) === value ? this.#suspects : this.#dataNames).add(name);
    return random;
  }

  /** Returns the random parameters of its first link. */
  #addColumn(field: string, links: string[]): Parameter[] {
    for (const name of namingParameters(links)) this.#spared.add(name);
    const firsts = new Map<string, string>();
    for (const link of links) {
      for (const [name, value] of parametersOf(link)) {
        if (this.#dataNames.has(name) || namesSubject(name)) continue;
        if (!firsts.has(name)) firsts.set(name, value);
        else if (firsts.get(name) !== value) this.#dataNames.add(name);
        const course = this.#courses.get(`${name} ${field}`);
        if (course) {
          course.hasChanged ||= course.value !== value;
          course.isShared ||= course.link !== link;
        } else if (looksRandom(value))
          this.#courses.set(`${name} ${field}`, { name, value, link, isShared: false, hasChanged: false });
      }
    }
    if (this.#declared.size) this.#spareRowNames(links);
    return [...firsts].filter(([, value]) => looksRandom(value));
  }

  /** A row's hidden field may hold its id: a value of its own that is a UUID, or that its link cannot do without. */
  #spareRowNames(links: string[]): void {
    const valuesIn = (link: string): string[] =>
      [...link.split(/[/?#;]/), ...parametersOf(link).map(([, value]) => value)].filter((value) =>
        this.#declared.has(value),
      );
    const held = links
      .map((link) => ({ link, values: valuesIn(link) }))
      .filter(({ values }) => values.length);
    const restOf = ({ link, values }: (typeof held)[number]): string =>
      values.reduce((text, value) => text.replace(value, ''), decoded(link));
    const isNeeded = new Set(held.map(restOf)).size < held.length;
    for (const [value, uses] of groupBy(
      held.flatMap(({ values }) => [...new Set(values)]),
      (each) => each,
    ))
      if (uses.length < held.length && (isNeeded || UUID.test(value))) this.#dataValues.add(value);
  }
}
