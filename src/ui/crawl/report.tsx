import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Coverage, CrawlReport, PageReport } from '../../engine/run/run.ts';
import { readReport } from '../../store/runs/crawl-state.ts';
import { type CrawlHeader } from '../../model/run-header.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded } from '../kit/hooks.ts';
import { Failed, Notice, type Tone } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';

const PAGES_AT_ONCE = 200;

function coverageOf({ verdict, expected, observed, failures = [] }: Coverage): [Tone, string, string] {
  if (verdict === 'failed') return ['bad', 'Failed', failures.map(({ message }) => message).join(' ')];
  if (verdict === 'unconfirmed') return ['info', 'Unconfirmed', 'The site gave no count to check against.'];
  const count = `${observed.toLocaleString()} of the ${expected?.toLocaleString()} that the site counts.`;
  return ['good', 'Confirmed', expected === null ? 'As many as in the earlier run.' : count];
}

function Verdict({
  name,
  verdict: [tone, word, why],
}: {
  name: string;
  verdict: [Tone, string, string];
}): VNode {
  return (
    <div>
      <dt class="line">
        <strong class="grow">{name}</strong>
        <span class="tag" data-tone={tone}>
          {word}
        </span>
      </dt>
      <dd class="muted">{why}</dd>
    </div>
  );
}

/** The host is left out where it is that of the start. */
function shortUrl(url: string, start: string): string {
  const { origin } = new URL(start);
  return url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
}

function Pages({ run, report }: { run: CrawlHeader; report: CrawlReport }): VNode {
  const [shown, setShown] = useState(PAGES_AT_ONCE);
  const [onlyProblems, setOnlyProblems] = useState(false);
  const between = new Set(report.emptyPages);
  const messages = new Map(
    run.traversal.failures.map(({ code, url, message }) => [`${code} ${url}`, message]),
  );
  const problemOf = ({ failed, empty, url }: PageReport): string | undefined => {
    if (failed) return messages.get(`${failed} ${url}`) ?? 'It could not be read.';
    return empty && between.has(url) ? 'Empty, between full pages.' : undefined;
  };
  const troubled = report.pages.filter(problemOf);
  const pages = onlyProblems ? troubled : report.pages;
  const listStage = report.pages[0]?.stage;
  const countOf = ({ failed, empty, stage, rows }: PageReport): string =>
    failed ? 'failed' : empty ? 'empty' : rows || stage === listStage ? rows.toLocaleString() : 'read';
  return (
    <>
      {troubled.length > 0 && (
        <label class="line">
          <input type="checkbox" checked={onlyProblems} onChange={() => setOnlyProblems(!onlyProblems)} />
          Only the {counted(troubled.length, 'page')} with a problem
        </label>
      )}
      <table class="small">
        <thead>
          <tr>
            <th>Page</th>
            <th>New rows</th>
          </tr>
        </thead>
        <tbody>
          {pages.slice(0, shown).map((page) => (
            <tr data-tone={problemOf(page) && 'bad'}>
              <td>
                {shortUrl(page.url, run.url)}
                {page.step > 0 && <span class="muted"> · view {page.step + 1}</span>}
                {problemOf(page) && <p>{problemOf(page)}</p>}
              </td>
              <td>{countOf(page)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {pages.length > shown && (
        <Button small onClick={() => setShown(shown * 3)}>
          Show more of the {pages.length.toLocaleString()}
        </Button>
      )}
    </>
  );
}

export function Report({ run, onClose }: { run: CrawlHeader; onClose: () => void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const { value: report, error } = useLoaded(() => readReport(run.id), [run.crawl]);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const { complete, stop } = run.traversal;
  const traversal: [Tone, string, string] = complete ? ['good', 'Yes', stop] : ['bad', 'No', stop];
  return (
    <dialog ref={dialog} class="confirm report stack" aria-labelledby={id} onClose={onClose}>
      <header class="line">
        <h2 id={id} class="grow">
          Report
        </h2>
        <Button kind="quiet" small icon="close" label="Close" onClick={() => dialog.current!.close()} />
      </header>
      <section class="stack scrolls" aria-label="Verdicts and pages" tabIndex={0}>
        <dl class="stack">
          <Verdict name="Was every page read?" verdict={traversal} />
          <Verdict name="Do the rows add up?" verdict={coverageOf(run.coverage)} />
        </dl>
        <Failed title="The report could not be read" error={error} />
        {report?.warnings.map((warning) => (
          <Notice tone="warn" title="Check this">
            {warning}
          </Notice>
        ))}
        {report && <Pages run={run} report={report} />}
      </section>
    </dialog>
  );
}
