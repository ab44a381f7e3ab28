import type { ComponentType, VNode } from 'preact';
import { useLoaded } from './hooks.ts';
import { Failed } from './notice.tsx';

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): (props: Props) => VNode {
  let Known: ComponentType<Props> | undefined;
  return function Lazy(props) {
    const { error } = useLoaded(async () => (Known = (await load()).default), []);
    return Known ? <Known {...props} /> : <Failed title="Close Factpin and open it again" error={error} />;
  };
}
