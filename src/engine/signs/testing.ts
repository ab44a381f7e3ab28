import { times, title } from '../../../fixtures/pages/furniture.ts';
import { pageAt, TRIAL } from '../plan/extract.ts';
import { compileCss } from '../select/css.ts';
import { htmlTree } from '../tree/testing.ts';
import { findSigns } from './signs.ts';

export const table = (rows = 10, row = 'class="row"') =>
  `<table><thead><tr><th>Invoice<th>Note<tbody>${times(rows, (n) => `<tr ${row}><td>${title(n)}<td><a href="/${n}">Next</a>`)}</table>`;

/** The rows are the elements of the class "row". `{list}` stands for ten of them; without it, they come first. */
export function pageOf(html: string, url = '/invoices') {
  const list = html.includes('class="row"')
    ? html
    : (html.includes('{list}') ? html : `{list}${html}`).replace('{list}', table());
  const page = pageAt(htmlTree(`<h1>Invoices</h1>${list}`, `https://site.example${url}`), TRIAL);
  page.rows = compileCss('.row').all(page.tree);
  return page;
}

export const signsOf = (html: string, url?: string) => findSigns(pageOf(html, url));
