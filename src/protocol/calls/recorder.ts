// What a content script tells the service worker while its tab is being recorded.
import { z } from 'zod';
import { text } from '../../engine/schema.ts';
import type { RecorderCalls } from '../page.ts';
import type { RequestOf } from '../rpc.ts';
import { count } from './schemas.ts';

export const RECORDER_CALLS: {
  [Name in keyof RecorderCalls]: { request: z.ZodType<RequestOf<RecorderCalls, Name>> };
} = {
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
