// The reading of a command: each of its definitions is a job of one page, and they share one view of the tab.
import { matchesUrl } from '../../engine/formats/match.ts';
import type { Input, Pause, SavedStep } from '../../engine/job/host.ts';
import { Job } from '../../engine/job/job.ts';
import { definitionOf } from '../../model/compile-cache.ts';
import { attempt, fail, refusalOf, unwrap, type Result } from '../../model/result.ts';
import { LEFT_SITE, missingDefinition, NO_TAB, otherPage, SIGN_IN_NEEDED } from '../../protocol/command.ts';
import type { CommandResult } from '../../protocol/command.ts';
import type { CommandJob, ParserJob } from '../../protocol/job.ts';
import { readCheckpoints } from '../../store/runs/crawl-state.ts';
import { readRunHeader } from '../../store/runs/runs.ts';
import type { WholeRun } from '../../store/runs/write.ts';
import { BrowserHost, type BrowserTab } from './browser-host.ts';
import { isBrowsing } from '../../engine/run/join/join.ts';

/** Nobody resumes a command, so what would pause a crawl ends it. */
function failFor({ reason, message, askedAt }: Pause, unattended: boolean): never {
  if (reason === 'asked')
    fail(
      'stopped',
      'The command was stopped before its page was read.',
      'Any action of it may have been applied.',
    );
  if (reason === 'rate_limit') fail('page_unavailable', message, '');
  if (!unattended) throw refusalOf(LEFT_SITE);
  const problem = 'The site asks you to sign in, or sent the tab to another site.';
  throw refusalOf({
    code: SIGN_IN_NEEDED,
    message: problem,
    nextStep: '',
    ...(askedAt && { place: askedAt }),
  });
}

/** The checkpoints of the run that a request adds to. */
async function earlierCheckpoints({ request: { append }, definition }: ParserJob) {
  const run = append && (await readRunHeader(append.runId));
  const checkpoints = run ? await readCheckpoints(run.id) : [];
  if (run && (!run.join || !checkpoints.length || run.definition.hash !== definition!.ref.hash))
    fail('wrong_run', 'That run was made by another definition, or as a single capture.', 'Start a new run.');
  return checkpoints;
}

/** What a command has read, before any of it is stored. */
export interface CommandRows extends Pick<CommandResult, 'url' | 'settled'> {
  /** One for each of the command's definitions. */
  runs: Result<WholeRun>[];
  /** Of the page's snapshot. */
  hash?: string;
}

export class CommandRun {
  readonly stop = new AbortController();
  readonly host: BrowserHost;
  #tab: BrowserTab | undefined;
  /** The actions have been applied, and the tab's view is the one that every definition reads. */
  #isPrepared = false;

  constructor(
    private readonly job: CommandJob,
    call?: BrowserHost['call'],
  ) {
    const { id, limits, app } = job.command;
    const bodies = job.jobs.map(({ definition }) => definition && definitionOf(definition).body);
    this.host = new BrowserHost(
      { url: job.url, allowed: [], sites: app?.sites, ...limits, commandId: id },
      bodies,
      call,
    );
  }

  async read(): Promise<CommandRows> {
    const { command, jobs, actions, first } = this.job;
    const isOwnTab = command.tabId === NO_TAB && !first;
    const tab = (this.#tab = isOwnTab
      ? await this.host.openTab({ visible: false })
      : this.host.usersTab(command.tabId));
    if (first) await tab.viewOf(first);
    const runs: Result<WholeRun>[] = [];
    for (const job of jobs) runs.push(await this.#readBy(job));
    if (!this.#isPrepared && (!tab.view || actions.length)) {
      // There is no definition to read by, and the action is all that was asked for.
      if (isOwnTab) await tab.step({ type: 'load', url: this.job.url });
      await tab.step({ type: 'act', actions, doneIfShown: [] });
    }
    const { url, state, page } = tab.view!;
    return {
      runs,
      url: page?.tree.snapshot.url ?? url,
      settled: state === 'settled' && !this.#noEffect(runs),
      hash: page?.hash,
    };
  }

  async close(): Promise<void> {
    await attempt(() => this.#tab?.close());
    await this.host.tidy();
  }

  #noEffect(runs: Result<WholeRun>[]): boolean {
    return runs.some(
      (run) => run.ok && run.value.outcome.verdict.issues.some(({ code }) => code === 'no_effect'),
    );
  }

  /** What is wrong with one definition is its own problem. What is wrong with the tab ends the command. */
  async #readBy(parser: ParserJob): Promise<Result<WholeRun>> {
    const { request, definition: summary } = parser;
    if (!summary) return { ok: false, problem: missingDefinition(request) };
    const earlier = await attempt(() => earlierCheckpoints(parser));
    if (!earlier.ok) return earlier;
    const { command, jobs, actions, url } = this.job;
    const tab = this.#tab!;
    const { append, unattended = false } = request;
    const isAtHand = !!command.snapshot || this.job.first?.state === 'drawn';
    // The command closes the tab itself, once every definition has had it.
    const lent = {
      waitMs: tab.waitMs,
      isUsers: tab.isUsers,
      step: tab.step.bind(tab),
      data: tab.data,
      close: async () => {},
    };
    const input: Input = { url, view: tab.view, tab: isAtHand ? undefined : lent };
    const steps: SavedStep[] = [];
    const save = async (step: SavedStep): Promise<void> => void steps.push(step);
    const job = new Job(definitionOf(summary), this.host.savingTo(save), {
      input: this.#isPrepared && !isAtHand ? { ...input, tab: { ...lent, waitMs: 0, isUsers: true } } : input,
      scope: append ? 'recording' : 'page',
      join: append?.join,
      checkpoints: earlier.value,
      policy: this.host.policy,
      delayMs: 0,
      actions: this.#isPrepared ? [] : command.action || jobs.length > 1 ? actions : undefined,
      ready: jobs.flatMap(
        ({ definition }) => (definition && matchesUrl(definition.match.urls, url) && definition.ready) || [],
      ),
      attended: !unattended,
      origin: { sourceId: request.parser_id },
    });
    const ran = await attempt(() => job.run(this.stop.signal));
    // Where the tab gave a view, it was this definition that could not be evaluated on it.
    if (!ran.ok && tab.view?.page && !ran.problem.code.match(/^(target_missing|action_failed)$/)) {
      this.#isPrepared = true;
      return ran;
    }
    const pause = unwrap(ran);
    if (pause) failFor(pause, unattended);
    const { batchOrder: _, ...outcome } = job.outcome();
    if (steps.some(({ checkpoint }) => checkpoint.kind === 'step' && checkpoint.page?.failed))
      fail(
        'page_unavailable',
        outcome.traversal.failures.at(-1)!.message,
        'Check the address, or try later.',
      );
    this.#isPrepared = true;
    return attempt(() => {
      const shown = tab.view!.page!.tree.snapshot.url;
      if (!command.snapshot && !matchesUrl(summary.match.urls, shown))
        throw refusalOf(otherPage(summary.name, shown));
      if (
        isBrowsing(append?.join) &&
        steps.some(({ checkpoint }) => checkpoint.kind === 'step' && checkpoint.page?.empty)
      )
        fail('no_rows', `This page has no rows for "${summary.name}".`, 'Open a page that lists them.');
      return {
        id: append?.runId ?? crypto.randomUUID(),
        name: summary.name,
        definition: summary.ref,
        columns: job.plan.columns,
        url: shown,
        join: append?.join,
        outcome,
        // Only a recording goes on from its checkpoints.
        steps: steps.map(({ checkpoint, batch, page }) => ({
          checkpoint: append && checkpoint,
          batch,
          ...(page && this.host.files.get(page)),
        })),
      };
    });
  }
}
