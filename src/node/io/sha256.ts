// What `#sha256` names in Node. A crawl hashes every row, and this is several times quicker than JavaScript.
import { hash } from 'node:crypto';

export const hexDigest = (content: string | Uint8Array): string => hash('sha256', content);
