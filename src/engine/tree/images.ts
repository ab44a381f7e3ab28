// Where an image's real address is. A lazy one keeps it aside, and shows a placeholder until it is scrolled to.
import { attributeOf, type ElementNode } from './tree.ts';

const KEPT_ASIDE = /^(data-(.+-)?(src|original|lazy|lazyload|echo|defer)|lazy-?src)$/;
const KEPT_ASIDE_SET = /^data-(.+-)?srcset$/;
/** These may also hold a link or a larger picture, so they count only beside a placeholder. */
const LAST_RESORT = /^(srcset|data-(image|img|url)(-url)?)$/;
const PLACEHOLDER =
  /(blank|placeholder|spacer|lazy|loading|loader|pixel|transparent|empty|gr[ae]y|1x1)[^/]*$|\.(gif|svg)$/i;
const IMAGE_FILE = /\.(jpe?g|png|webp|avif)(\?|$)/i;

const isAddress = (text: string): boolean => /^(?!data:|about:|blob:|#)[^{]*[./][^{]*$/i.test(text);

/** The attribute that holds the address, and the address. Of a `srcset`, that is the first. */
export function imageAddress(image: ElementNode): { attribute: string; address: string } | undefined {
  const names = image.attributes.filter((_, at) => at % 2 === 0);
  const among = (pattern: RegExp, form = /./): ReturnType<typeof imageAddress> => {
    for (const attribute of names) {
      const value = pattern.test(attribute) ? attributeOf(image, attribute)!.trim() : '';
      const address = attribute.endsWith('srcset') ? (/^\S*[^\s,]/.exec(value)?.[0] ?? '') : value;
      if (isAddress(address) && form.test(address) && !/fallback|error|placeholder/.test(attribute))
        return { attribute, address };
    }
    return undefined;
  };
  const shown = among(/^src$/);
  const isReal = shown && !PLACEHOLDER.test(shown.address);
  return (
    among(KEPT_ASIDE) ??
    among(KEPT_ASIDE_SET) ??
    (isReal ? shown : (among(LAST_RESORT) ?? among(/^data-/, IMAGE_FILE) ?? shown))
  );
}
