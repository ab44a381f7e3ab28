import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { sitePatternOf } from '../../protocol/site.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { isOpen } from '../../model/run-history.ts';
import { Button } from '../kit/button.tsx';
import { counted, shortAddress } from '../kit/wording.ts';

const SHOWN_FAILURES = 20;

function Problem({ children, action }: { children: ComponentChildren; action?: ComponentChildren }): VNode {
  return (
    <li class="line">
      <span class="grow">{children}</span>
      {action}
    </li>
  );
}

function UnreadFrame({ url }: { url: string }): VNode {
  const [allowed, setAllowed] = useState(false);
  const allow = async (): Promise<void> =>
    setAllowed(await browser.permissions.request({ origins: [sitePatternOf(url)] }));
  const canAsk = !allowed && /^https?:$/.test(URL.parse(url)?.protocol ?? '');
  const button = (
    <Button small onClick={() => void allow()}>
      Allow
    </Button>
  );
  return (
    <Problem action={canAsk && button}>
      A part of the page was not read{url && `: ${shortAddress(url)}`}.{' '}
      {allowed && <strong>Now allowed. Capture again.</strong>}
    </Problem>
  );
}

/** What the table cannot show by itself, and the way to the problems that it does show. */
export function Problems({ run, nextButton }: { run: RunHeader; nextButton: VNode }): VNode | null {
  const { problemCount, problemsOutsideRows, wrongTotals, unreadFrames, traversal, coverage } = run;
  const outside = problemsOutsideRows.filter(({ reason }) => !wrongTotals.includes(reason));
  const inCells = problemCount - outside.length - wrongTotals.length;
  const unmet = coverage.failures ?? [];
  const totals = wrongTotals.concat(
    unmet.flatMap(({ code, message }) => (code === 'total_mismatch' ? message : [])),
  );
  // The bar of a crawl that has not ended gives the count itself.
  const isMiscounted =
    coverage.verdict === 'failed' && (!unmet.length || unmet.some(({ code }) => code !== 'total_mismatch'));
  // A crawl that may still go on says itself what it is waiting for.
  const goesOn = isOpen(run);
  const hasEnded = !goesOn && run.crawl?.state !== 'stopped';
  const failures = traversal.failures.filter(({ code }) => hasEnded || !/^(unfinished|paused_)/.test(code));
  const unlisted = failures.length - SHOWN_FAILURES;
  const items = [
    ...(goesOn ? [] : totals).map((reason) => (
      <Problem>
        <strong>The rows do not add up.</strong> {reason}
      </Problem>
    )),
    inCells > 0 && <Problem action={nextButton}>{counted(inCells, 'value')} could not be read.</Problem>,
    isMiscounted && hasEnded && (
      <Problem>
        {coverage.expected === null || coverage.expected === coverage.observed
          ? (coverage.failures?.[0]?.message ?? 'The site’s own count could not be read.')
          : `The site counts ${coverage.expected.toLocaleString()}, but ${coverage.observed.toLocaleString()} were found.`}
      </Problem>
    ),
    !traversal.complete && !run.crawl && <Problem>{traversal.stop}</Problem>,
    ...failures.slice(0, SHOWN_FAILURES).map(({ url, message }) => (
      <Problem>
        <strong>{shortAddress(url)}:</strong> {message}
      </Problem>
    )),
    unlisted > 0 && <Problem>And {counted(unlisted, 'more page')} that failed.</Problem>,
    ...outside.map(({ field, reason }) => (
      <Problem>
        <strong>{field}:</strong> {reason}
      </Problem>
    )),
    ...unreadFrames.map((url) => <UnreadFrame key={url} url={url} />),
  ].filter(Boolean);
  if (!items.length) return null;
  return (
    <ul class="problems small" data-tone={run.complete ? 'warn' : 'bad'} aria-label="Problems" tabIndex={0}>
      {items}
    </ul>
  );
}
