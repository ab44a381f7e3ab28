import { matchesUrl } from '../engine/formats/match.ts';
import { localAddress } from '../engine/documents/folder.ts';
import { answerWithin, type Handlers, type RequestOf, pause } from '../protocol/rpc.ts';
import {
  isLocal,
  type FileContent,
  type LocalFile,
  type OpenedDocument,
  type FileSource,
} from '../protocol/documents.ts';
import type { DocumentCalls } from '../protocol/calls/panel.ts';
import { attempt, refusalOf, fail } from '../model/result.ts';
import { definitions } from '../store/definitions/definitions.ts';
import { groupVersions } from '../model/versions.ts';
import type { DefinitionRecord } from '../model/registry.ts';
import { requireAccess } from './tabs/access.ts';
import { callEngine } from './engine.ts';
import { fetchDocument, openFileAt, fetchFile } from './files.ts';
import { readTab } from './tabs/pages.ts';
import { withLease } from './tabs/step.ts';
import type { Identity } from '../engine/plan/batch.ts';
import { missingDefinition } from '../protocol/command.ts';
import { onEvent, emit } from '../store/events.ts';
import type { EngineCalls } from '../protocol/engine.ts';
import { withDraft } from './authoring/saving.ts';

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

const contentOf = ({ file, name, sheets }: Extract<FileSource, LocalFile>): FileContent => ({
  file,
  mimeType: file.type || undefined,
  saved: sheets && { name, sheets },
});

/** The pause between two requests for linked files. */
const POLITE_MS = 250;

async function readFiles(runId: string, sources: FileSource[], identity: Identity): Promise<void> {
  const definition = await definitions.get(identity);
  if (!definition) throw refusalOf(missingDefinition(identity));
  let isStopped = false;
  const unlisten = onEvent((event) => (isStopped ||= event.topic === 'stopFiles' && event.runId === runId));
  const files: RequestOf<EngineCalls, 'captureFiles'>['files'] = [];
  for (const source of sources) {
    if ('file' in source) {
      const { name } = source;
      files.push({
        name,
        url: localAddress(name),
        content: { ok: true, value: contentOf(source) },
      });
      continue;
    }
    emit({ topic: 'files', runId, done: files.length });
    const content = await attempt(async () => {
      if (isStopped) fail('stopped', 'The run was stopped before this file.', '');
      if (files.length) await pause(POLITE_MS);
      return fetchFile(source.link, (await requireAccess(source.tabId)).url);
    });
    const { pathname, search } = new URL(source.link);
    files.push({ name: (pathname.split('/').at(-1) || pathname) + search, url: source.link, content });
  }
  unlisten();
  await callEngine('captureFiles', { runId, definition, files });
}

export const documentHandlers: Handlers<DocumentCalls> = {
  showsFile: ({ tabId }) => showsFile(tabId),
  async openDocument({ source, ...readAs }) {
    if ('file' in source) {
      const url = readAs.url ?? localAddress(source.name);
      return callEngine('keepDocument', { ...readAs, url, ...contentOf(source) });
    }
    const { tabId, link } = source;
    const { url } = await requireAccess(tabId);
    if (link) return fetchDocument(link, url, readAs);
    if (await showsFile(tabId)) return openFileAt(url, readAs);
    const reading = await withLease(tabId, () => readTab(tabId));
    return { ...(await callEngine('keepSnapshot', { reading })), kind: 'html' };
  },
  findFitting,
  readFiles: ({ runId, sources, definition, text = '' }) =>
    definition
      ? readFiles(runId, sources, definition)
      : withDraft(text, (draft) => readFiles(runId, sources, draft)),
};
