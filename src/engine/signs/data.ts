// What a data view says about the rest of its list, and about how far the tab bore it out.
import type { DataView } from '../tree/data-view.ts';
import type { Signs } from './signs.ts';

export type DataSigns = Pick<DataView, 'isLater' | 'goesOn' | 'checkedRows' | 'isAsEarlier' | 'isEndShown'>;

const CUT_SHORT = {
  code: 'cut_off',
  message:
    'The page’s own data says that it has more rows than the page has fetched. Have the page show them all, then capture it again.',
} as const;

export function dataSigns(view: DataView): Signs {
  const { isLater, goesOn, checkedRows, isAsEarlier, isEndShown, count, isCutShort } = view;
  return {
    count,
    data: { isLater, goesOn, checkedRows, isAsEarlier, isEndShown },
    omissions: isCutShort ? [CUT_SHORT] : [],
  };
}
