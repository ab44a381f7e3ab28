import { expect, test } from 'vitest';
import { htmlTree } from '../tree/testing.ts';
import { findAuthPrompt } from './auth-prompt.ts';

const LONG = `<p>${'Lamps for every room. '.repeat(40)}</p>`;

test.each([
  'Your session has expired.',
  `${LONG}<p>You have been logged out.</p>`,
  'Please <a href="/in">sign in</a> to see your orders.',
  'Ihre Sitzung ist abgelaufen.',
  'Votre session a expiré.',
  'Tu sesión ha caducado.',
  'セッションの有効期限が切れました。',
  '请先登录',
])('a notice asks to sign in: %s', (html) => {
  expect(findAuthPrompt(htmlTree(`<div>${html}</div>`), true)).toBe('login');
  expect(findAuthPrompt(htmlTree(`<div>${html}</div>`), false)).toBeUndefined();
});

test.each([
  '<header>Please sign in</header><p>No orders found.</p>',
  `${LONG}<p>Please sign in to write a review.</p>`,
  '<div class="modal fade">Your session has expired.</div><p>No orders found.</p>',
  '<p hidden>Your session has expired.</p>',
  '<p>No sessions are recommended.</p>',
  '<p>The spring session ended on 3 May.</p>',
  '<p>If your session has expired, reload.</p>',
])('no notice in %s', (html) => expect(findAuthPrompt(htmlTree(html), true)).toBeUndefined());
