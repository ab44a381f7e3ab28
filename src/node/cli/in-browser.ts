// Runs a definition in a browser, for `capture`, and for `crawl` and `extract` where they need one.
import type { BundleInput } from '../../engine/bundle/make.ts';
import { compileDefinition } from '../../engine/formats/compile.ts';
import type { Pace } from '../../engine/job/requests/retry.ts';
import type { Definition } from '../../engine/run/definition.ts';
import type { GivenInputs } from '../../engine/run/for-each.ts';
import { Refusal } from '../../engine/refusal.ts';
import { readStoredSnapshot } from '../../engine/tree/stored.ts';
import { AppNode, requestFor, requestForList } from '../client/app-node.ts';
import { bridgeTransport } from '../client/bridge.ts';
import { headlessTransport } from '../client/headless.ts';
import { memoryRegistry } from '../client/registry.ts';
import { commandPolicy, requireReachable } from '../io/http.ts';
import { grantedHosts } from '../io/start.ts';
import type { BundleOptions } from './commands/bundle.ts';
import { say } from './output.ts';
import { interruption, showProgress, showStatus } from './progress.ts';
import { onlyCapture } from '../../protocol/command.ts';

export interface BrowserOptions extends BundleOptions {
  headless?: boolean;
  profile?: string;
  allowHost?: readonly string[];
  /** The user typed the address, so its name may lead to a private network. */
  typed: boolean;
  pace?: Partial<Pace>;
  inputs?: GivenInputs;
  waitMs?: number;
}

const SIGNED_OUT = /^(sign_in_needed|left_site|paused_(login|challenge|elsewhere))$/;

/** Without a definition, the browser suggests one. The result has the one that gave the run. */
export async function runInBrowser(
  definition: Definition | undefined,
  url: string,
  options: BrowserOptions,
): Promise<BundleInput> {
  const { headless, profile, typed, pace, inputs, waitMs } = options;
  const allowHost = definition
    ? grantedHosts(definition, options.allowHost, inputs)
    : [...(options.allowHost ?? [])];
  if (headless) await requireReachable(url, commandPolicy(url, { allowHost, typed }));
  const transport = headless
    ? headlessTransport({ profile, sites: [url, ...allowHost], keepRuns: false })
    : bridgeTransport();
  const registry = memoryRegistry();
  const app = new AppNode({ registry, transport });
  const signIn = headless
    ? `To sign in, run: factpin login ${new URL(url).origin}${profile ? ` --profile ${profile}` : ''}`
    : 'Sign in to the site in your browser.';
  const signal = interruption();
  showStatus(headless ? 'Starting the browser…' : 'Waiting for your browser…');
  try {
    const request = {
      ...(definition ? requestFor((await registry.register(definition)).ref, url) : requestForList(url)),
      pace,
      inputs,
      allowHosts: allowHost,
      limits: { waitMs },
      snapshots: options.bundle !== undefined,
    };
    const {
      run,
      snapshots,
      definition: used,
    } = onlyCapture(await app.send(request, { signal, onProgress: showProgress }));
    showStatus('');
    if (run.traversal.failures.some(({ code }) => SIGNED_OUT.test(code))) say(signIn);
    return {
      run,
      definition: used
        ? compileDefinition(used, { name: definition?.name, identity: run.definition })
        : definition!,
      snapshotOf: ({ sourceVersion }) => readStoredSnapshot(snapshots![sourceVersion]!),
    };
  } catch (error) {
    showStatus('');
    if (!(error instanceof Refusal && SIGNED_OUT.test(error.code))) throw error;
    throw new Refusal(error.code, `${`${error.reason} ${error.nextStep}`.trim()}\n${signIn}`, url);
  } finally {
    await app.close();
  }
}
