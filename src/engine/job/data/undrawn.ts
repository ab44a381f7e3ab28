// The records behind a canvas or a chart. No drawn row can vouch for them, so the user judges them in the preview.
import { withoutTokens } from '../../address-tokens.ts';
import type { DataSource } from '../../tree/data-view.ts';
import type { PageRequest } from '../host.ts';
import { listOfColumns } from './columns.ts';
import { recordsAt } from './paging.ts';
import { envelopeOf, listsIn, RecordList, type Response } from './records.ts';
import type { Requests } from './requests.ts';

export interface Undrawn {
  list: RecordList;
  /** The response says that the list has further records. */
  isCutShort: boolean;
}

const LEAST_RECORDS = 2;
const COUNT =
  /\/(total|count|total.?(count|items|rows|records|elements|results|entries)|records.?filtered|num.?found|@odata\.count)$/i;
const NEXT = /\/(has.?(more|next).*|next(.?(page|cursor|url|link|token|offset)){0,2}|@odata\.nextLink)$/i;

function saysMore({ root }: Response, list: RecordList): boolean {
  // A total may as well be a sum.
  const isSum = (total: number): boolean =>
    list.members.some(
      (member) =>
        Math.abs(list.cells(member).reduce((sum, cell) => sum + Number(cell?.text ?? 0), 0) - total) < 1,
    );
  return envelopeOf(root).some(([pointer, { text }]) =>
    COUNT.test(pointer)
      ? /^\d+$/.test(text) && Number(text) > list.length && !isSum(Number(text))
      : NEXT.test(pointer) && !/^(|null|false|0|-1)$/.test(text),
  );
}

/** Without a pointer, the response's lists of values side by side. */
function undrawn(response: Response, pointer: string | undefined): Undrawn | undefined {
  const records = pointer === undefined ? undefined : recordsAt(response, pointer);
  const list =
    pointer === undefined
      ? listOfColumns(response)
      : records && new RecordList(pointer).add(response, records);
  return list?.length && !list.isTooWide ? { list, isCutShort: saysMore(response, list) } : undefined;
}

/** Every list in the responses, the one with the most values first. The responses have the latest first. */
export function findUndrawn(responses: readonly Response[]): Undrawn[] {
  const found = responses
    .flatMap((response) =>
      [undefined, ...listsIn(response.root).map(([pointer]) => pointer)].flatMap(
        (pointer) => undrawn(response, pointer) ?? [],
      ),
    )
    .filter(({ list }) => list.length >= LEAST_RECORDS && list.members.length > 0);
  // Of the answers of one endpoint, the latest is the one that is drawn.
  const sizeOf = ({ list }: Undrawn): number => list.length * list.members.length;
  const kindOf = ({ list }: Undrawn): string => `${withoutMoments(list.portions[0]!.url)} ${list.pointer}`;
  const largest = (one: Undrawn): number =>
    Math.max(...found.filter((each) => kindOf(each) === kindOf(one)).map(sizeOf));
  return found.sort((a, b) => largest(b) - largest(a));
}

/** Days and timestamps in an address move on from one visit to the next. */
const withoutMoments = (address: string): string =>
  withoutTokens(address).replace(/\d{4}-\d\d-\d\d[\w.%:+-]*|\b\d{10}(\d{3})?\b/g, '');

/** The list that a definition names, from the page's latest request for it. */
export async function findNamed(
  requests: Requests,
  { url, list, byColumn }: DataSource,
): Promise<Undrawn | undefined> {
  const latest = (isSame: (made: string) => boolean): PageRequest | undefined =>
    requests.all.findLast((each) => isSame(each.url));
  const request =
    latest((made) => withoutTokens(made) === url) ??
    latest((made) => withoutMoments(made) === withoutMoments(url));
  const response = request && (await requests.answerTo(request));
  return response && undrawn(response, byColumn ? undefined : list);
}
