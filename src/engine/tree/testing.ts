import { readHtml } from './html.ts';
import { buildTree } from './tree.ts';

export const htmlTree = (source: string, url = 'https://site.example/page') =>
  buildTree(readHtml(source, url));
