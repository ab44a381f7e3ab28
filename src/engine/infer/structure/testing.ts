import { htmlTree } from '../../tree/testing.ts';

export type Group = [name: string, rows: string[]];

export const DAYS: Group[] = [
  ['3 May 2027', ['Bakery', 'Ferry', 'Cinema']],
  ['2 May 2027', ['Florist']],
  ['1 May 2027', ['Garage', 'Library']],
];
export const OTHER_DAYS: Group[] = [
  ['9 June 2027', ['Dentist']],
  ['7 June 2027', ['Market', 'Tailor']],
];

const amount = (payee: string) => `$${payee.length}.${payee.charCodeAt(0)}`;
const cells = (payee: string) => `<tr><td>${payee}<td>${amount(payee)}`;
const spans = (payee: string) =>
  `<span class="payee">${payee}</span> <span class="amount">${amount(payee)}</span>`;
const HEAD = '<thead><tr><th>Payee<th>Amount</thead>';
const all = (groups: Group[], draw: (name: string, rows: string[]) => string) =>
  groups.map(([name, rows]) => draw(name, rows)).join('');

/** The ways in which pages put a value above its rows. */
export const LAYOUTS: Record<string, (groups: Group[]) => string> = {
  'heading rows': (groups) =>
    `<table>${HEAD}${all(groups, (name, rows) => `<tr><th colspan=2>${name}${rows.map(cells).join('')}`)}</table>`,
  'a tbody each': (groups) =>
    `<table>${HEAD}${all(groups, (name, rows) => `<tbody><tr><td colspan=2>${name}${rows.map(cells).join('')}`)}</table>`,
  'a table each': (groups) =>
    all(groups, (name, rows) => `<h2>${name}</h2><table>${HEAD}${rows.map(cells).join('')}</table>`),
  captions: (groups) =>
    all(
      groups,
      (name, rows) => `<table><caption>${name}</caption>${HEAD}${rows.map(cells).join('')}</table>`,
    ),
  'headings among the rows': (groups) =>
    `<div>${all(groups, (name, rows) => `<h3>${name}</h3>${rows.map((row) => `<div class="entry">${spans(row)}</div>`).join('')}`)}</div>`,
  'items that are headings': (groups) =>
    `<ul>${all(groups, (name, rows) => `<li class="divider">${name}${rows.map((row) => `<li class="entry">${spans(row)}`).join('')}`)}</ul>`,
  sections: (groups) =>
    all(
      groups,
      (name, rows) =>
        `<section><header><b>${name}</b></header><ul>${rows.map((row) => `<li>${spans(row)}`).join('')}</ul></section>`,
    ),
};

export const pageOf = (body: string) => htmlTree(`<html lang="en-GB"><main><h1>Activity</h1>${body}</main>`);
