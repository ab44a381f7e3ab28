// The report's tables, and for each value the card that shows its quote.
import { describeLocation } from '../../export/run-sheets.ts';
import type { Column, Evidence, Fact } from '../../plan/batch.ts';
import { tablesOf, type Cell, type RowTable } from '../../run/rows.ts';
import { isNumeric } from '../../values/value.ts';
import { clipped } from './excerpt.ts';
import { say } from './words.ts';
import { MAX_LISTED, MAX_QUOTES, type Sample } from './sample.ts';

const LONGEST_CELL = 200;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Everything that a page, a definition or a bundle supplied passes through here. */
export const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => ENTITIES[mark]!);

export const timeOf = (iso: string): string => escaped(iso.replace('T', ' ').replace(/\+00:00$/, ' UTC'));

const formatValue = ({ value, currency }: Fact): string =>
  escaped(clipped(value, LONGEST_CELL) + (currency ? ` ${currency}` : ''));

const classOf = ({ type, list }: Column): string =>
  list ? '' : isNumeric(type) ? ' class="number"' : type.startsWith('date') ? ' class="whole"' : '';

export class ReportRows {
  readonly cards: string[] = [];
  /** A value of the page or of a parent record repeats down its rows, and has one card. */
  readonly #drawn = new Map<Cell, string>();
  #cells = 0;

  constructor(private readonly sample: Sample) {}

  *tables(): Generator<string> {
    for (const table of tablesOf(this.sample)) {
      const name = table.name === null ? say.pageValues : escaped(table.name);
      yield `<h2>${name}</h2>\n`;
      if (!table.rows.length) yield `<p class="muted">${say.noRows}</p>\n`;
      else yield* this.#table(name, table);
    }
  }

  *#table(name: string, { columns, rows }: RowTable): Generator<string> {
    const heads = columns.map((column) => `<th scope="col"${classOf(column)}>${escaped(column.id)}</th>`);
    yield `<div class="rows" tabindex="0" role="region" aria-label="${name}"><table>`;
    yield `<thead><tr><th scope="col">${say.row}</th>${heads.join('')}</tr></thead><tbody>\n`;
    for (const [index, { cells }] of rows.entries()) {
      const drawn = cells.map(
        (cell, at) => `<td${classOf(columns[at]!)}>${this.#cell(cell, index + 1)}</td>`,
      );
      yield `<tr><th scope="row">${index + 1}</th>${drawn.join('')}</tr>\n`;
    }
    yield '</tbody></table></div>\n';
  }

  #cell(cell: Cell, row: number): string {
    const { facts, resolution } = cell;
    const known = this.#drawn.get(cell);
    if (known !== undefined) return known.replace(/ id="v\d+"/g, '');
    const links = facts
      .slice(0, MAX_LISTED)
      .map((fact) =>
        this.#link(formatValue(fact), say.cell(escaped(fact.field), row), formatValue(fact), fact.evidences),
      );
    if (facts.length > MAX_LISTED) links.push(`<span class="muted">${say.moreValues}</span>`);
    if (resolution && resolution.state !== 'not_applicable') {
      const { state, field, reason, evidences } = resolution;
      const label = `<span class="verdict warn">${say.state(state)}</span>`;
      links.push(this.#link(label, say.cell(escaped(field), row), escaped(reason), evidences));
    }
    return this.#drawn.set(cell, links.join('; ')).get(cell)!;
  }

  #link(label: string, where: string, what: string, evidences: Evidence[]): string {
    const number = ++this.#cells;
    const more = evidences.length - MAX_QUOTES;
    this.cards.push(
      `<div class="card" id="e${number}" tabindex="-1"><a class="close" href="#v${number}">${say.close}</a>` +
        `<p><span class="muted">${where}:</span> <b>${what}</b></p>` +
        evidences
          .slice(0, MAX_QUOTES)
          .map((evidence) => this.#quote(evidence))
          .join('') +
        (more > 0 ? `<p class="muted">${say.moreQuotes(more)}</p>` : '') +
        '</div>\n',
    );
    return `<a id="v${number}" href="#e${number}">${label}</a>`;
  }

  #quote(evidence: Evidence): string {
    const { url, observedAt, location, wording } = evidence;
    const {
      before = '',
      quote = clipped(wording, LONGEST_CELL),
      after = '',
      aside,
    } = this.sample.excerpts.get(evidence) ?? {};
    const where =
      typeof aside === 'object' ? say.inAttribute(escaped(aside.attribute)) : aside && say.asides[aside];
    return (
      (where ? `<p class="muted">${where}</p>` : '') +
      `<blockquote dir="auto">${escaped(before)}<mark>${escaped(quote)}</mark>${escaped(after)}</blockquote>` +
      `<p class="place">${escaped(clipped(url, LONGEST_CELL))} · ${timeOf(observedAt)}<br>${escaped(describeLocation(location))}</p>`
    );
  }
}
