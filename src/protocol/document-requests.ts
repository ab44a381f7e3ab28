import './zod-setup.ts';
import { z } from 'zod';
import { text } from '../engine/schema.ts';

const tabId = z.int().min(0);
const snapshot = z.object({ snapshot: text });

export const DOCUMENT_REQUESTS = {
  showsFile: z.object({ tabId }),
  openDocument: z.object({
    source: z.union([
      z.object({ tabId, link: z.url().optional() }),
      z.object({ file: z.instanceof(Blob), name: text }),
    ]),
    password: z.string().optional(),
    encoding: text.optional(),
    url: z.url({ protocol: /^https?$/ }).optional(),
  }),
  findFitting: snapshot.extend({ url: text, kind: z.enum(['html', 'xml', 'pdf', 'docx', 'xlsx', 'pptx']) }),
  suggestFor: snapshot,
  listTables: snapshot,
  listFiles: snapshot,
};
