// The app's end of a command: it knows the definitions, and a transport knows the way to a browser.
import type { Action } from '../../engine/run/actions.ts';
import { compileDefinition } from '../../engine/formats/compile.ts';
import type { Identity } from '../../engine/plan/batch.ts';
import type { Run } from '../../engine/run/run.ts';
import { Refusal } from '../../engine/refusal.ts';
import type { AppCommand, AppResult } from '../../protocol/app.ts';
import { DEFINITION_MISSING, OUTPUT_KEY, onlyCapture } from '../../protocol/command.ts';
import { refusalOf, unwrap } from '../../model/result.ts';
import { identityKey, type DefinitionRecord } from '../../model/registry.ts';
import type { DefinitionRegistry } from './registry.ts';
import { untilAborted } from '../../protocol/rpc.ts';
import { STOPPED, type SendOptions, type Transport } from './transport.ts';
import { runPlanOf } from '../../engine/run/run-plan.ts';

/** `inline` attaches the definitions. `cache_aware` attaches them only after the browser said that it lacks one. */
export type Mode = 'inline' | 'cache_aware';

export interface AppNodeOptions {
  registry: DefinitionRegistry;
  transport: Transport;
  /** The default is `cache_aware`. */
  mode?: Mode;
}

export interface AppRequest extends Omit<AppCommand, 'id' | 'capture'> {
  /** Left out, a new one is made. Sending an id again gives the stored result, and touches nothing. */
  id?: string;
}

export function requestFor({ engine, parser_id, version }: Identity, url: string): AppRequest {
  return {
    url,
    parsers: [{ engine, parser_id, version, output_key: OUTPUT_KEY, required: true }],
    outcomes: false,
  };
}

/** Asks for the main list of a page, with no definition. */
export const requestForList = (url: string): AppRequest => ({
  url,
  parsers: [],
  suggest: true,
  outcomes: false,
});

const onlyReads = ({ type }: Action): boolean => type === 'wait' || type === 'scroll';

export class AppNode {
  readonly #registry: DefinitionRegistry;
  readonly #transport: Transport;
  readonly #mode: Mode;
  /** By the definition's hash. */
  readonly #readOnly = new Map<string, boolean>();

  constructor({ registry, transport, mode = 'cache_aware' }: AppNodeOptions) {
    if (mode !== 'inline' && mode !== 'cache_aware')
      throw new Refusal('bad_option', 'Use "inline" or "cache_aware".', 'mode');
    this.#registry = registry;
    this.#transport = transport;
    this.#mode = mode;
  }

  /** Sends a command and waits for its `_capture`. A command that fails as a whole throws a `Refusal`. */
  async send(
    { id = crypto.randomUUID(), ...request }: AppRequest,
    options: SendOptions = {},
  ): Promise<AppResult> {
    // A registry in Redis waits for as long as Redis is down.
    const reading = Promise.all(request.parsers.map((parser) => this.#activeRecord(parser)));
    const records = await untilAborted(reading, options.signal).catch((error: unknown) =>
      options.signal?.aborted ? unwrap(STOPPED) : Promise.reject(error),
    );
    // With its hash, a browser that knows another body under the identity refuses, and does not run that one.
    const parsers = request.parsers.map((parser, at) => ({ ...parser, hash: records[at]?.ref.hash }));
    const command: AppCommand = { outcomes: true, ...request, id, parsers };
    const readOnly = request.action
      ? onlyReads(request.action)
      : records.every((record) => record && this.#isReadOnly(record));
    const delivery = { ...options, readOnly };

    let result = this.#mode === 'cache_aware' ? await this.#transport.send(command, delivery) : undefined;
    // The id stays, since a failed preflight stores nothing. With a new one, a later resend of the first
    // would find the cache warm and no result, and would act again.
    if (!result || (!result.ok && result.problem.code === DEFINITION_MISSING))
      result = await this.#transport.send({ ...command, capture: attached(records) }, delivery);
    if (!result.ok) throw refusalOf(result.problem);
    return result.value;
  }

  /** Runs one registered definition at an address, over all its pages. */
  async capture(
    identity: Identity,
    url: string,
    {
      signal,
      onProgress,
      ...rest
    }: SendOptions & Pick<AppRequest, 'id' | 'limits' | 'pace' | 'inputs' | 'allowHosts' | 'keepTokens'> = {},
  ): Promise<Run> {
    return onlyCapture(await this.send({ ...rest, ...requestFor(identity, url) }, { signal, onProgress }))
      .run;
  }

  close(): Promise<void> {
    return this.#transport.close();
  }

  async #activeRecord(parser: AppCommand['parsers'][number]): Promise<DefinitionRecord | undefined> {
    const record = await this.#registry.get(parser);
    if (record?.status === 'active') return record;
    if (!parser.required) return undefined;
    const name = `Version ${parser.version} of "${parser.parser_id}"`;
    throw record
      ? new Refusal('parser_definition_archived', `${name} is archived. Register it again, or use another.`)
      : new Refusal('parser_definition_unknown', `${name} is not in the registry. Register it first.`);
  }

  /** Paging clicks and the choices of `forEach` count as read-only, since a crawl repeats them itself when it has lost its tab. */
  #isReadOnly({ ref, text }: DefinitionRecord): boolean {
    if (!this.#readOnly.has(ref.hash)) {
      const definition = compileDefinition(JSON.parse(text));
      const { pageTypes, levels } = runPlanOf(definition);
      const views = levels.flatMap((level) => (level.type === 'view' ? level.views : []));
      const stages = [definition, ...pageTypes.values(), ...views];
      this.#readOnly.set(ref.hash, stages.flatMap(({ actions = [] }) => actions).every(onlyReads));
    }
    return this.#readOnly.get(ref.hash)!;
  }
}

function attached(records: (DefinitionRecord | undefined)[]): AppCommand['capture'] {
  const distinct = new Map(records.flatMap((record) => (record ? [[identityKey(record.ref), record]] : [])));
  const parser_definitions = [...distinct.values()].map(({ ref: { engine, parser_id, version }, text }) => ({
    engine,
    parser_id,
    version,
    definition: JSON.parse(text) as unknown,
  }));
  return { parser_definitions };
}
