import { render } from 'preact';
import './kit/kit.css';
import { Shell } from './shell/shell.tsx';

render(<Shell />, document.body);
