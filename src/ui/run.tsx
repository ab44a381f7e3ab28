import { render } from 'preact';
import './kit/kit.css';
import { RunTab } from './run/run-tab.tsx';

render(<RunTab runId={new URLSearchParams(location.search).get('run') ?? ''} />, document.body);
