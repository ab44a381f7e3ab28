import type { ComponentType, VNode } from 'preact';
import { Icon } from '../kit/icon.tsx';
import { Toasts } from '../kit/toast.tsx';
import { AttentionDot } from '../schedules/attention-dot.tsx';
import { DropTarget } from './drop-target.tsx';
import { TABS, navigate, trail } from '../kit/navigation.ts';
import { VIEWS } from './views.ts';
import './shell.css';

export function Shell(): VNode {
  const places = trail.use();
  return (
    <>
      <nav class="top-bar tabs" aria-label="Factpin" hidden={places.length > 1}>
        {TABS.map(({ view, label, icon }) => (
          <button
            type="button"
            title={icon && label}
            aria-label={icon && label}
            aria-current={view === places[0]!.view ? 'page' : undefined}
            onClick={() => navigate(view)}
          >
            {icon ? <Icon name={icon} /> : label}
            {view === 'schedules' && <AttentionDot />}
          </button>
        ))}
      </nav>
      <main>
        <h1 class="unseen">Factpin</h1>
        {/* The views underneath stay, hidden, so that Back finds them as they were left. */}
        {places.map(({ view, props }, depth) => {
          const View = VIEWS[view] as ComponentType<object>;
          return (
            <div key={`${depth} ${view}`} class="view" hidden={depth < places.length - 1}>
              <View {...props} />
            </div>
          );
        })}
        <DropTarget />
        <Toasts />
      </main>
    </>
  );
}
