import { matchesUrl } from '../engine/formats/match.ts';
import { answerWithin, type Handlers } from '../protocol/rpc.ts';
import { isLocal, localAddress, type OpenedDocument } from '../protocol/documents.ts';
import type { DocumentCalls } from '../protocol/calls/panel.ts';
import { attempt } from '../model/result.ts';
import { definitions } from '../store/definitions/definitions.ts';
import { groupVersions } from '../model/versions.ts';
import type { DefinitionRecord } from '../model/registry.ts';
import { requireAccess } from './tabs/access.ts';
import { callEngine } from './engine.ts';
import { fetchDocument, openFileAt } from './files.ts';
import { readTab } from './tabs/pages.ts';
import { withLease } from './tabs/step.ts';

/** A definition that was not made for a document's address is offered if it fills this share of its columns. */
const FITTING_SHARE = 0.6;
/** A file viewer answers at once, so a tab that takes longer than this shows a page. */
const ANSWER_MS = 10_000;

export async function showsFile(tabId: number): Promise<boolean> {
  const func = (): boolean => !/html/.test(Reflect.get(Document.prototype, 'contentType', document));
  const asking = chrome.scripting.executeScript({ target: { tabId }, func, injectImmediately: true });
  const answer = await answerWithin<boolean>(
    ANSWER_MS,
    asking.then(([frame]) => ({ ok: true, value: frame?.result === true })),
  );
  return answer.ok && answer.value;
}

/** One site's definition is not tried on another's file, whose dates and numbers may only look the same. */
async function findFitting({ snapshot, url, kind }: OpenedDocument): Promise<DefinitionRecord[]> {
  const latest = groupVersions(await definitions.list())
    .flatMap((versions) => versions.find(({ status }) => status === 'active') ?? [])
    .filter(({ documentKind = kind }) => documentKind === kind);
  const madeFor = latest.filter(
    ({ match }) => !isLocal(url) && match.urls.length && matchesUrl(match.urls, url),
  );
  const others = latest.filter(({ match }) => isLocal(url) || match.urls.every(isLocal));
  const trial = await attempt(() => callEngine('tryDefinitions', { snapshot, definitions: others }));
  // One runaway definition must not hide the rest.
  const tried = others.map((record, index) => ({ record, share: trial.ok ? trial.value[index]! : 1 }));
  const fitting = tried.filter(({ share }) => share >= FITTING_SHARE).sort((a, b) => b.share - a.share);
  return [...madeFor, ...fitting.map(({ record }) => record)];
}

export const documentHandlers: Handlers<DocumentCalls> = {
  showsFile: ({ tabId }) => showsFile(tabId),
  async openDocument({ source, ...readAs }) {
    if ('file' in source) {
      const url = readAs.url ?? localAddress(source.name);
      return callEngine('keepDocument', {
        ...readAs,
        url,
        file: source.file,
        mimeType: source.file.type || undefined,
      });
    }
    const { tabId, link } = source;
    const { url } = await requireAccess(tabId);
    if (link) return fetchDocument(link, url, readAs);
    if (await showsFile(tabId)) return openFileAt(url, readAs);
    const reading = await withLease(tabId, () => readTab(tabId));
    return { ...(await callEngine('keepSnapshot', { reading })), kind: 'html' };
  },
  findFitting,
};
