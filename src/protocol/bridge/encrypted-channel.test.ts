import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { CLOSED, pairingCode, readPairingCode } from '../app.ts';
import { EncryptedChannel, type Socket } from './encrypted-channel.ts';
import { sitePatternsOf } from '../site.ts';

/** Two ends in memory. `wire` has each frame that the program sent. */
function connect(programSecret: string, browserSecret: string) {
  const ends = [new EventTarget(), new EventTarget()] as const;
  const wire: Uint8Array[] = [];
  const deliver = (to: number, type: string, more: object) =>
    setImmediate(() => ends[to]!.dispatchEvent(Object.assign(new Event(type), more)));
  const socket = (own: 0 | 1): Socket => ({
    binaryType: '',
    send(data) {
      if (own === 0) wire.push(data);
      deliver(1 - own, 'message', { data: data.buffer });
    },
    close: (code) => deliver(1 - own, 'close', { code }),
    addEventListener: (type: string, listener: any) => ends[own].addEventListener(type, listener),
  });
  const program = new EncryptedChannel<unknown>(socket(0), 'program', programSecret, { name: 'script' });
  const browser = new EncryptedChannel<unknown>(socket(1), 'browser', browserSecret, { name: 'Factpin' });
  const heard: unknown[] = [];
  browser.onMessage = (message) => heard.push(message);
  return { program, browser, wire, heard, deliver };
}

test('ends with one secret prove it, and messages come in order and unreadable', async () => {
  const { program, browser, wire, heard } = connect('made-up', 'made-up');
  expect(await Promise.all([program.proved, browser.proved])).toEqual([
    { name: 'Factpin' },
    { name: 'script' },
  ]);
  const messages = ['rows '.repeat(200_000), 'short', JSON.parse('{"__proto__": 1}')];
  for (const message of messages) program.send(message);
  await vi.waitFor(() => expect(JSON.stringify(heard) === JSON.stringify(messages)).toBe(true));
  expect(Buffer.concat(wire).toString('latin1')).not.toMatch(/made-up|script|rows rows/);
});

test('neither end accepts another secret', async () => {
  const { program, browser } = connect('made-up', 'another');
  expect(await Promise.all([program.proved, browser.proved])).toEqual([undefined, undefined]);
  expect(await Promise.all([program.closed, browser.closed])).toEqual([
    CLOSED.wrongSecret,
    CLOSED.wrongSecret,
  ]);
});

test('a frame that comes twice is not heard twice', async () => {
  const { program, browser, wire, heard, deliver } = connect('made-up', 'made-up');
  await program.proved;
  program.send('click');
  await vi.waitFor(() => expect(heard).toEqual(['click']));
  deliver(1, 'message', { data: wire.at(-1)!.buffer });
  expect([await browser.closed, heard]).toEqual([CLOSED.wrongSecret, ['click']]);
});

test('a pairing code survives a broken line, and a cut one is refused', () => {
  const pairings = fc.record({
    port: fc.integer({ min: 1, max: 65_535 }),
    extensionId: fc.stringMatching(/^[a-p]{32}$/),
    secret: fc.stringMatching(/^[0-9a-f]{32}$/),
  });
  fc.assert(
    fc.property(pairings, fc.nat(70), (pairing, at) => {
      const code = pairingCode(pairing);
      expect(readPairingCode(` ${code.slice(0, at)}\r\n${code.slice(at)}\n`)).toEqual(pairing);
      expect(readPairingCode(code.slice(0, at))).toBeUndefined();
    }),
  );
});

test.each([
  [' Shop.Example:8443/orders ', ['https://shop.example/*', 'http://shop.example/*']],
  ['https://bücher.example/a?b', ['https://xn--bcher-kva.example/*']],
  ['*.example', []],
  ['https://*/*', []],
  ['file:///tmp', []],
  ['two words', []],
  ['', []],
])('the site "%s"', (typed, patterns) => expect(sitePatternsOf(typed)).toEqual(patterns));
