import { readHtml } from '../documents/html/read.ts';
import { buildTree } from './tree.ts';

export const htmlTree = (source: string, url = 'https://site.example/page') =>
  buildTree(readHtml(source, url));
