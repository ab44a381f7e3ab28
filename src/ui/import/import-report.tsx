import type { VNode } from 'preact';
import type { ImportNote } from '../../engine/formats/compat/sitemap/sitemap.ts';
import { Notice } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import { Screen } from '../kit/screen.tsx';
import '../kit/grouped-list.css';

const GROUPS: [ImportNote['outcome'], string][] = [
  ['skipped', 'Not carried over'],
  ['approximated', 'Carried over with a difference'],
  ['imported', 'Carried over'],
];

/** What became of each part of a Web Scraper sitemap. */
export default function ImportReport({ name, notes }: { name: string; notes: ImportNote[] }): VNode {
  const changed = notes.filter(({ outcome }) => outcome !== 'imported').length;
  return (
    <Screen title={name} detail="Imported from a Web Scraper sitemap">
      <div class="library scrolls" tabIndex={0} role="region" aria-label="Import report">
        <div class="padded">
          <Notice
            tone={changed ? 'warn' : 'good'}
            title={changed ? `Imported, with ${counted(changed, 'thing')} to check` : 'Imported whole'}
          >
            It is in your library now.
          </Notice>
        </div>
        {GROUPS.map(([outcome, title]) => {
          const own = notes.filter((note) => note.outcome === outcome);
          return own.length ? (
            <>
              <h3>{title}</h3>
              <ul class="notes" aria-label={title}>
                {own.map(({ subject, detail }) => (
                  <li>
                    <strong>{subject}</strong> <p class="muted small">{detail}</p>
                  </li>
                ))}
              </ul>
            </>
          ) : null;
        })}
      </div>
    </Screen>
  );
}
