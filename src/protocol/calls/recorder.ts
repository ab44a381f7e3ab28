// What a content script tells the service worker while its tab is being recorded.
import { z } from 'zod';
import { text } from '../../engine/schema.ts';
import type { RecorderCalls } from '../page.ts';
import type { RequestOf } from '../rpc.ts';
import { count, earlierPage } from './schemas.ts';

export const RECORDER_CALLS: {
  [Name in keyof RecorderCalls]: { request: z.ZodType<RequestOf<RecorderCalls, Name>> };
} = {
  userStepped: {
    request: earlierPage.extend({ enter: z.boolean().optional(), wrote: z.boolean().optional() }),
  },
  pageWrote: { request: z.object({}) },
  pageRead: { request: z.object({}) },
  userActed: { request: z.object({}) },
  userInterfered: { request: z.object({}) },
  keepReading: {
    request: z.object({
      documentId: text,
      serial: count,
      url: z.url(),
      json: z.instanceof(Blob),
      remoteFrames: z.array(z.object({ position: count, address: z.string(), url: z.string() })),
    }),
  },
};
