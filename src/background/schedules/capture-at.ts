// Runs a definition at an address with nobody watching, and tells a lapsed sign-in from other failures.
import { matchesUrl } from '../../engine/formats/match.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { attempt, fail, unwrap, type Result } from '../../model/result.ts';
import { captureCommand, NO_TAB, SIGN_IN_NEEDED, type Command, onlyCapture } from '../../protocol/command.ts';
import { deleteRun, readRunHeader } from '../../store/runs/runs.ts';
import { readSession, writeSession } from '../../store/session.ts';
import { runCommand } from '../jobs/commands.ts';
import { steerCrawl } from '../jobs/crawls.ts';
import { isGranted } from '../tabs/access.ts';

/** The site asked to sign in. `url` is where, unless that was on another site. */
export interface Blocked {
  url?: string;
}

function capture(command: Command): Promise<Result<{ runId: string }>> {
  return attempt(async () => {
    const captured = onlyCapture(await runCommand(command));
    return { runId: captured.runId };
  });
}

/** Nobody is there to resume a paused crawl, so it ends with what it has. Says if the session has lapsed. */
async function endPaused(runId: string, command: Command): Promise<Blocked | undefined> {
  const { crawl, batchCount } = (await readRunHeader(runId)) ?? {};
  if (crawl?.state !== 'paused' || crawl.pause?.reason === 'asked') return undefined;
  await steerCrawl({ runId, move: 'stop' });
  if (!['login', 'challenge', 'elsewhere'].includes(crawl.pause!.reason)) return undefined;
  if (!batchCount) return deleteRun(runId).then(() => ({ url: crawl.pause!.askedAt }));
  // One forbidden page among the others is no reason to wait, so the start page is asked for once more.
  const start = await capture({ ...command, id: `${command.id}/start`, action: { type: 'wait' } });
  if (start.ok) await deleteRun(start.value.runId);
  return !start.ok && start.problem.code === SIGN_IN_NEEDED ? { url: start.problem.place } : undefined;
}

/**
 * `jobId` names the work, so that a new service worker waits for the same command. A session that lapses in mid-run
 * gives both a run and a wall.
 */
export async function captureAt(
  jobId: string,
  definition: DefinitionRecord,
  url: string,
): Promise<{ runId?: string; wall?: Blocked }> {
  if (!(await isGranted(url)))
    fail(
      'site_not_granted',
      `Factpin is no longer allowed to open ${new URL(url).hostname}.`,
      'Open the schedule and save it to allow that again.',
    );
  const key = `scheduled:${jobId}`;
  const { id: newId, parsers } = captureCommand(NO_TAB, definition.ref);
  const id = (await readSession<string>(key)) ?? newId;
  await writeSession(key, id);
  const command = {
    id,
    tabId: NO_TAB,
    url,
    parsers: parsers.map((request) => ({ ...request, unattended: true })),
  };
  const result = await capture(command).finally(() => writeSession(key, undefined));
  if (result.ok) {
    const wall = await endPaused(result.value.runId, command);
    return !wall || (await readRunHeader(result.value.runId)) ? { ...result.value, wall } : { wall };
  }
  // A page that leads elsewhere on the site may be a sign-in that asks for the name first.
  const { code, place } = result.problem;
  if (code === SIGN_IN_NEEDED || (code === 'page_mismatch' && matchesUrl(definition.match.urls, url)))
    return { wall: { url: place } };
  return unwrap<never>(result);
}
