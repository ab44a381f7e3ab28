import { expect, test } from 'vitest';
import { htmlTree } from '../tree/testing.ts';
import { findCutOff } from './omissions.ts';

test.each([
  [true, '<!doctype html><table><tr><td>A-1<td>$45'],
  [true, '<html><body><div><div>A-1</div>\n'],
  [true, '<!doctype html><main><ul><li>A-1</ul><a href="?pa'],
  [false, '<!doctype html><ul><li>A-1<li>A-2</ul><p>The end'],
  [false, '<!doctype html><main><table><tr><td>A-1</table>'],
  [false, '<html><body><div><p>A-1</body></html><!-- served in 3 ms -->'],
  [false, '<ul><li>A fragment'],
])('cut off: %s for %s', (isCut, html) => expect(findCutOff(htmlTree(html)).length > 0).toBe(isCut));
