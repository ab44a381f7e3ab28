// One HTML file that opens anywhere. It is made from the rest of the bundle alone, so verifying can make it again.
import type { Counts } from '../audit.ts';
import type { BundleDifferences, BundleHeader } from '../format.ts';
import { RESULT_WORDS, type Verdict } from '../../run/verdict.ts';
import { REPORT_STYLE } from './style.ts';
import { say } from './words.ts';
import { escaped, ReportRows, timeOf } from './rows.ts';
import { MAX_LISTED, type Sample } from './sample.ts';

// Should a page's text ever get past `escaped`, it could still run nothing and load nothing.
export const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

function listOf(items: string[], count = items.length, name = ''): string {
  const shown = items.slice(0, MAX_LISTED).map((item) => `<li>${escaped(item)}</li>`);
  const more = count > shown.length ? `<li class="more">${say.more(count - shown.length)}</li>` : '';
  return shown.length ? `<ul${name && ` class="${name}"`}>${shown.join('')}${more}</ul>` : '';
}

const notice = (title: string, body: string, tone = 'warn'): string =>
  `<div class="notice ${tone}"><p><b>${title}</b></p>${body}</div>\n`;

function* summary({ name, run }: BundleHeader, { pages }: Sample, counts: Counts): Generator<string> {
  const times = pages.map(({ observedAt }) => observedAt).sort();
  const { parser_id, version } = run.definition;
  const records = run.columns.some(({ record }) => record !== null) ? counts.records : undefined;
  const { terms } = say;
  const { result } = run.verdict;
  const facts = [
    [terms.source, pages[0] ? escaped(pages[0].url) : say.noSource],
    [terms.read, say.period([...new Set([times[0] ?? '', times.at(-1) ?? ''])].map(timeOf))],
    [terms.definition, say.definition(escaped(parser_id), escaped(version))],
    [terms.pages, escaped(run.traversal.stop)],
  ];
  yield `<p class="muted">${say.kind}</p><h1>${escaped(name)}</h1>\n`;
  yield `<p><span class="verdict ${result === 'complete' ? 'good' : 'warn'}">${RESULT_WORDS[result]}</span> `;
  yield `${say.counts(records, counts.values, counts.pages)}</p>\n<dl>`;
  for (const [term, text] of facts) yield `<dt>${term}</dt><dd>${text}</dd>`;
  yield '</dl>\n';
}

function* findings(verdict: Verdict, source: string | undefined): Generator<string> {
  for (const kind of ['issues', 'doubts', 'checks'] as const) {
    const items = verdict[kind].map((each) =>
      'url' in each && each.url !== source ? `${each.url}: ${each.message}` : each.message,
    );
    const list = listOf(items, items.length, 'findings');
    if (items.length) yield notice(say.findings[kind], list, kind === 'checks' ? 'plain' : 'warn');
  }
}

function* warnings(sample: Sample, counts: Counts, faults: BundleDifferences): Generator<string> {
  const messages = faults.first.map(({ message }) => message);
  if (faults.count) yield notice(say.differences, listOf(messages, faults.count));
  const problems = [
    ...sample.problems.map(({ field, reason }) => `${field}: ${reason}`),
    ...[...sample.unreadFrames].map((url) => `${url}: ${say.unreadFrame}`),
  ];
  const others = sample.problemCount - sample.problems.length;
  if (others > 0) problems.unshift(say.otherProblems(others));
  if (problems.length) yield notice(say.problems, listOf(problems));
  if (sample.values < counts.values)
    yield notice(say.sampled(sample.values, counts.values), `<p>${say.unsampled}</p>`);
}

function* closing({ blanked }: BundleHeader, { pages }: Sample): Generator<string> {
  const addresses = [...new Set(pages.map(({ url }) => url))];
  yield `<h2>${say.pages}</h2>\n${listOf(addresses)}`;
  yield `${say.meaning}<p>${blanked ? say.blanked : say.whole}</p>\n`;
}

export function* reportOf(
  subject: BundleHeader,
  sample: Sample,
  counts: Counts,
  faults: BundleDifferences,
): Generator<string> {
  yield `<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n`;
  yield `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n`;
  yield '<meta name="viewport" content="width=device-width, initial-scale=1">\n';
  yield `<title>${say.title(escaped(subject.name))}</title>\n<style>${REPORT_STYLE}</style></head>\n<body><main>\n`;
  yield* summary(subject, sample, counts);
  yield* findings(subject.run.verdict, sample.pages[0]?.url);
  yield* warnings(sample, counts, faults);
  const rows = new ReportRows(sample);
  yield* rows.tables();
  yield* closing(subject, sample);
  yield* rows.cards;
  yield '</main></body></html>\n';
}
