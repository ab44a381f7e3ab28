import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { Issue } from '../../engine/run/run.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { isOpen } from '../../model/run-history.ts';
import { Button } from '../kit/button.tsx';
import { counted, shortAddress, withoutScheme } from '../kit/wording.ts';
import { unreadPagesOf } from '../verdict/rest-of-list.tsx';
import { inputName } from '../../engine/run/inputs.ts';

const SHOWN_ISSUES = 20;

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

/** The verdict's issues, but for those that another part of the screen tells together with their remedy. */
function issuesToList(run: RunHeader): Issue[] {
  const unread = unreadPagesOf(run);
  const hasEnded = !isOpen(run) && run.crawl?.state !== 'stopped';
  return run.verdict.issues.filter((issue) => {
    const { code } = issue;
    if (code === 'value_problems' || code.startsWith('drift_') || unread.includes(issue)) return false;
    // While rows are known to be unread, no count or total can agree.
    if (/^(count|total)_m/.test(code)) return hasEnded && !unread.length;
    return hasEnded || !/^(unfinished|paused_|unread_pages)/.test(code);
  });
}

function WrongTotal({ reason }: { reason: string }): VNode {
  return (
    <Problem>
      <strong>The rows do not add up.</strong> {reason}
    </Problem>
  );
}

/** What the table cannot show by itself, and the way to the problems that it does show. */
export function Problems({ run, nextButton }: { run: RunHeader; nextButton: VNode }): VNode | null {
  const { problemCount, problemsOutsideRows, wrongTotals, unreadFrames, traversal } = run;
  const outside = problemsOutsideRows.filter(({ reason }) => !wrongTotals.includes(reason));
  const inCells = problemCount - outside.length - wrongTotals.length;
  const issues = issuesToList(run);
  const unlisted = issues.length - SHOWN_ISSUES;
  const isOfOnePage = ({ code }: Issue): boolean => traversal.failures.some((each) => each.code === code);
  const names = new Set(traversal.inputs?.map(({ params }) => inputName(params)));
  // The message of a menu's option begins with its name, and that of an address or a file does not.
  const placeOf = (issue: Issue): string | false =>
    names.has(issue.url)
      ? withoutScheme(issue.url)
      : (traversal.inputs ? !run.crawl : isOfOnePage(issue)) && shortAddress(issue.url);
  const items = [
    ...wrongTotals.map((reason) => <WrongTotal reason={reason} />),
    inCells > 0 && <Problem action={nextButton}>{counted(inCells, 'value')} could not be read.</Problem>,
    ...issues.slice(0, SHOWN_ISSUES).map((issue) =>
      issue.code === 'total_mismatch' ? (
        <WrongTotal reason={issue.message} />
      ) : (
        <Problem>
          {placeOf(issue) && <strong>{placeOf(issue)}: </strong>}
          {issue.message}
        </Problem>
      ),
    ),
    unlisted > 0 && <Problem>And {counted(unlisted, 'more problem')}.</Problem>,
    // Each page of a list may report the same thing.
    ...[...new Map(outside.map((each) => [each.field + each.reason, each])).values()].map(
      ({ field, reason, code }) => (
        <Problem>
          {/* "Fit the columns" stands below, in place of the advice on editing the definition. */}
          <strong>{field}:</strong> {code === 'new_column' ? reason.replace(/ Add a field.*/, '') : reason}
        </Problem>
      ),
    ),
    ...unreadFrames.map((url) => <UnreadFrame key={url} url={url} />),
  ].filter(Boolean);
  if (!items.length) return null;
  return (
    <ul class="problems small" data-tone={run.complete ? 'warn' : 'bad'} aria-label="Problems" tabIndex={0}>
      {items}
    </ul>
  );
}
