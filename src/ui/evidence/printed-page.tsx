// A page of a saved PDF or picture as it is printed, with the boxes of the evidence lit up.
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Evidence } from '../../engine/plan/batch.ts';
import type { Box } from '../../engine/tree/snapshot.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded, type Loaded } from '../kit/hooks.ts';
import { PasswordForm } from '../kit/password-form.tsx';
import { openPagedFile, type PagedFile } from './paged-file.ts';
import type { DrawnPage } from './pdf-drawing.ts';

const CENTRED = { block: 'center', inline: 'center', container: 'nearest' } as const;
/** Print of 9 points is then about as large as the panel's own small type. */
const READING_PIXELS_PER_POINT = 1.15;
/** A picture file is taken for a sheet of paper, which is about this wide. */
const IMAGE_POINTS = 600;

function placeOn({ width, height, isImage }: DrawnPage, { x0, y0, x1, y1 }: Box): Record<string, string> {
  const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  return {
    left: share(x0, width),
    [isImage ? 'top' : 'bottom']: share(y0, height),
    width: share(x1 - x0, width),
    height: share(y1 - y0, height),
  };
}

export interface OverlayProps {
  page: number;
  /** The style that lays an element over this box. */
  styleOf: (box: Box) => Record<string, string>;
}

function Sheet(props: { drawn: DrawnPage; boxes: Box[]; whole: boolean; children?: VNode }): VNode {
  const { drawn, boxes, whole, children } = props;
  const sheet = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    sheet.current!.firstElementChild!.replaceChildren(drawn.canvas);
  }, [drawn]);
  useLayoutEffect(() => {
    sheet.current!.querySelector('.lit-box')?.scrollIntoView(CENTRED);
  }, [drawn, JSON.stringify(boxes), whole]);
  const points = drawn.isImage ? Math.min(drawn.width, IMAGE_POINTS) : drawn.width;
  const minWidth = whole ? 0 : points * READING_PIXELS_PER_POINT;
  return (
    <div ref={sheet} class="sheet" style={{ minWidth: `${minWidth}px` }}>
      <div />
      {boxes.map((box) => (
        <span class="lit-box" style={placeOn(drawn, box)} />
      ))}
      {children}
    </div>
  );
}

function Pages({ paged, evidences, text, overlay }: { paged: PagedFile } & Omit<Props, 'file'>): VNode {
  const places = evidences.flatMap(({ location }) =>
    location?.box ? { page: location.page!, box: location.box } : [],
  );
  const [turned, turn] = useState<{ evidences: Evidence[]; to: number }>();
  const [whole, setWhole] = useState(!!overlay);
  const [asText, setAsText] = useState(false);
  const number = turned?.evidences === evidences ? turned.to : (places[0]?.page ?? 1);
  const { value, error } = useLoaded(
    async () => ({ number, drawn: await paged.draw(number) }),
    [paged, number],
  );
  const boxes = places.filter(({ page }) => page === number).map(({ box }) => box);
  const turnTo = (to: number) => (): void =>
    turn({ evidences, to: ((to + paged.count - 1) % paged.count) + 1 });
  if (error) return text;
  return (
    <>
      {asText ? (
        text
      ) : (
        <div
          class="printed"
          role={overlay ? 'group' : 'img'}
          aria-label={`Page ${number} of the ${paged.noun}${boxes.length ? ', with the value lit up' : ''}`}
          tabIndex={0}
        >
          {value?.number === number && (
            <Sheet drawn={value.drawn} boxes={boxes} whole={whole}>
              {overlay?.({ page: number, styleOf: (box) => placeOn(value.drawn, box) })}
            </Sheet>
          )}
        </div>
      )}
      <div class="line page-tools small">
        <span class="grow muted">{!asText && `Page ${number} of ${paged.count}`}</span>
        {!asText && paged.count > 1 && (
          <>
            <Button small kind="quiet" icon="previous" label="Previous page" onClick={turnTo(number - 1)} />
            <Button small kind="quiet" icon="next" label="Next page" onClick={turnTo(number + 1)} />
          </>
        )}
        {!asText && (
          <Button small kind="quiet" onClick={() => setWhole(!whole)}>
            {whole ? 'Zoom in' : 'Fit width'}
          </Button>
        )}
        {!overlay && (
          <Button small kind="quiet" onClick={() => setAsText(!asText)}>
            {asText ? 'Show the page' : 'Text'}
          </Button>
        )}
      </div>
    </>
  );
}

function usePagedFile(file: Blob, password: string | undefined): Loaded<PagedFile> {
  const [loaded, setLoaded] = useState<Loaded<PagedFile>>({});
  useEffect(() => {
    let wanted = true;
    const loading = openPagedFile(file, password);
    loading.then(
      (value) => wanted && setLoaded({ value }),
      (error: unknown) => wanted && setLoaded({ error }),
    );
    return () => {
      wanted = false;
      setLoaded({});
      loading.then((opened) => opened.close()).catch(() => {});
    };
  }, [file, password]);
  return loaded;
}

interface Props {
  file: Blob;
  /** The page of the first that has a box is shown. */
  evidences: Evidence[];
  /** The saved text, for where the page cannot be drawn. */
  text: VNode;
  /** Controls that lie on the page. */
  overlay?: (props: OverlayProps) => VNode;
}

export default function PrintedPage({ file, evidences, text, overlay }: Props): VNode {
  const [password, setPassword] = useState<string>();
  const [asks, setAsks] = useState(false);
  const { value: paged, error } = usePagedFile(file, password);
  if (paged) return <Pages paged={paged} evidences={evidences} text={text} overlay={overlay} />;
  if (!error) return <div class="saved-page" aria-busy />;
  const isLocked = error instanceof Error && error.name === 'PasswordException';
  return (
    <>
      {text}
      {isLocked && asks ? (
        <div class="page-tools asking">
          <PasswordForm wrong={password !== undefined} onSubmit={setPassword} />
        </div>
      ) : (
        <div class="line page-tools small">
          <span class="grow muted">{isLocked ? 'This PDF is protected.' : 'The page cannot be drawn.'}</span>
          {isLocked && (
            <Button small kind="quiet" icon="lock" onClick={() => setAsks(true)}>
              Show the page
            </Button>
          )}
        </div>
      )}
    </>
  );
}
