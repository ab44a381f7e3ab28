// A call is declared once, as an entry of a table. Its types, its check and its time limit all come from there.
import '../zod-setup.ts';
import { z } from 'zod';
import { check } from '../../engine/schema.ts';
import type { Envelope } from '../rpc.ts';

interface Call {
  request: z.ZodType;
  /** Left out, the call answers with nothing. */
  answer?: z.ZodType;
}

export type CallTable = Record<string, Call>;

/** Calls that the service worker answers itself. Past `limitMs` the caller gets a timeout, and the work goes on. */
export type PanelTable = Record<string, Call & { limitMs: number }>;

/** Each queue has its own Worker, so that a long export or comparison never holds up a capture. */
export type Queue = 'reading' | 'exporting' | 'history';

export interface WorkerCall extends Call {
  /** The Worker is ended past this limit. The default is `LIMITS.evaluationMs`. */
  limitMs?: number | ((request: never) => number);
  /** The default is `reading`. */
  queue?: Queue;
  /** The panel may make this call too. The service worker checks the request and passes it on. */
  relayed?: true;
  /** What the service worker puts into a relayed request, because a Worker cannot read the definitions. */
  adds?: z.ZodType<object>;
}

export type WorkerTable = Record<string, WorkerCall>;

/** Gives a type and checks nothing: for answers, and for requests that only the service worker sends. */
export const typed = <T>(): z.ZodType<T> => z.custom<T>();

type Answer<Entry> = Entry extends { answer: z.ZodType<infer T> } ? T : void;

export type Added<Entry> = Entry extends { adds: z.ZodType<infer T> } ? T : never;

type Received<Entry extends Call> = Entry extends { adds: z.ZodType<infer T> }
  ? Omit<z.output<Entry['request']>, keyof T> & T
  : z.output<Entry['request']>;

/** A table's call map as its first sender sees it. */
export type SentCalls<Table extends CallTable> = {
  [Name in keyof Table]: (request: z.output<Table[Name]['request']>) => Answer<Table[Name]>;
};

/** A table's call map as its handlers see it, with what the service worker adds. */
export type CallsOf<Table extends CallTable> = {
  [Name in keyof Table]: (request: Received<Table[Name]>) => Answer<Table[Name]>;
};

/** The entries of a table that have a key. */
export type Having<Table, Key extends string> = {
  [Name in keyof Table as Key extends keyof Table[Name] ? Name : never]: Table[Name];
};

export function findCall<Entry>(table: Record<string, Entry>, name: string): Entry | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** An unknown name passes, and is refused where the call is dispatched. */
export function checked(table: CallTable, envelope: Envelope): Envelope {
  const call = findCall(table, envelope.name);
  return call ? { ...envelope, request: check(call.request, envelope.request, 'bad_request') } : envelope;
}
