// One HTML file that opens anywhere. It is made from the rest of the bundle alone, so verifying can make it again.
import type { Counts } from './audit.ts';
import { FILES, type Faults, type RunHead, type Subject } from './format.ts';
import { escaped, ReportRows, timeOf } from './report-rows.ts';
import { REPORT_STYLE } from './report-style.ts';
import { MOST_LISTED, type Sample } from './sample.ts';

// Should a page's text ever get past `escaped`, it could still run nothing and load nothing.
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const grouped = (count: number): string => count.toLocaleString('en-US');
const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

function listOf(items: string[], count = items.length): string {
  const shown = items.slice(0, MOST_LISTED).map((item) => `<li>${escaped(item)}</li>`);
  const more = count > shown.length ? `<li>and ${grouped(count - shown.length)} more</li>` : '';
  return shown.length ? `<ul>${shown.join('')}${more}</ul>` : '';
}

const notice = (title: string, body: string): string =>
  `<div class="notice warn"><p><b>${title}</b></p>${body}</div>\n`;

function coverageOf({ coverage: { verdict, observed, expected } }: RunHead): string {
  if (verdict === 'unconfirmed') return 'The site gave no count to check the rows against.';
  const figures =
    expected === null ? '' : `: ${grouped(observed)} read, and the site counts ${grouped(expected)}`;
  return `${verdict === 'confirmed' ? 'Confirmed' : 'Failed'}${figures}.`;
}

function* summary({ name, run }: Subject, { pages }: Sample, counts: Counts): Generator<string> {
  const times = pages.map(({ observedAt }) => observedAt).sort();
  const { parser_id, version } = run.definition;
  const records = run.columns.some(({ record }) => record !== null)
    ? `${counted(counts.records, 'record')} with `
    : '';
  const facts = {
    Source: escaped(pages[0]?.url ?? 'No page was read.'),
    Read: [...new Set([times[0] ?? '', times.at(-1) ?? ''])].map(timeOf).join(' to '),
    Definition: escaped(`${parser_id}, version ${version}`),
    Pages: escaped(run.traversal.stop),
    Count: coverageOf(run),
  };
  yield `<p class="muted">Evidence report</p><h1>${escaped(name)}</h1>\n`;
  yield `<p><span class="verdict ${run.complete ? 'good">Complete' : 'warn">Incomplete'}</span> `;
  yield `${records}${counted(counts.values, 'value')} from ${counted(counts.pages, 'page')}. `;
  yield 'Choose a value to see the words that it came from.</p>\n<dl>';
  for (const [term, text] of Object.entries(facts)) yield `<dt>${term}</dt><dd>${text}</dd>`;
  yield '</dl>\n';
}

function* warnings({ run }: Subject, sample: Sample, counts: Counts, faults: Faults): Generator<string> {
  if (faults.count) {
    const messages = faults.first.map(({ message }) => message);
    yield notice(
      'The pages in this bundle do not give all of these results again',
      listOf(messages, faults.count),
    );
  }
  const problems = [
    ...[...run.traversal.failures, ...(run.coverage.failures ?? [])].map(
      ({ url, message }) => `${url}: ${message}`,
    ),
    ...sample.problems.map(({ field, reason }) => `${field}: ${reason}`),
    ...[...sample.unreadFrames].map((url) => `${url}: This frame could not be read.`),
  ];
  const others = sample.problemCount - sample.problems.length;
  if (others > 0)
    problems.unshift(`${counted(others, 'other problem')}, marked in the rows or listed in the batches`);
  if (problems.length) yield notice('Problems', listOf(problems));
  if (sample.values < counts.values) {
    const title = `This report shows the first ${grouped(sample.values)} of ${grouped(counts.values)} values`;
    yield notice(
      title,
      '<p>All of them are in the bundle’s <code>batches</code> folder, and all are checked.</p>',
    );
  }
}

function* closing({ blanked }: Subject, { pages }: Sample): Generator<string> {
  yield '<h2>Pages</h2>\n';
  yield listOf(
    pages.slice(0, MOST_LISTED).map(({ url }) => url),
    pages.length,
  );
  yield '<h2>What this shows</h2>\n<p>The bundle holds the saved pages, the definition that read them, and its results. ';
  yield '<code>factpin verify BUNDLE.zip</code>, or “Check a bundle” in Factpin, tests that they agree with each other, ';
  yield `with this report and with the hashes in <code>${FILES.manifest}</code>.</p>\n`;
  yield '<p><b>That shows consistency. It does not show that the site really served these pages:</b> ';
  yield 'whoever made the bundle could have changed a page and its results together.</p>\n';
  yield blanked
    ? '<p>What the pages did not show was blanked, apart from the words that a value quotes.</p>\n'
    : '<p>The pages are whole, with their scripts and hidden fields.</p>\n';
}

export function* reportOf(
  subject: Subject,
  sample: Sample,
  counts: Counts,
  faults: Faults,
): Generator<string> {
  yield `<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n`;
  yield `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n`;
  yield '<meta name="viewport" content="width=device-width, initial-scale=1">\n';
  yield `<title>${escaped(subject.name)}: evidence report</title>\n<style>${REPORT_STYLE}</style></head>\n<body><main>\n`;
  yield* summary(subject, sample, counts);
  yield* warnings(subject, sample, counts, faults);
  const rows = new ReportRows(sample);
  yield* rows.tables();
  yield* closing(subject, sample);
  yield* rows.cards;
  yield '</main></body></html>\n';
}
