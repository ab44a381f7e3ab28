import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from '../../kit/button.tsx';
import { spanOf } from './json-place.ts';
import type { Trial } from '../trial.ts';

/** Typing is passed on after this pause, and at once when the editor is left. */
const PAUSE_MS = 250;

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--warn)' },
]);

const THEME = EditorView.theme({
  '&': { height: '100%', fontSize: 'var(--size-small)' },
  '&.cm-focused': { outline: '2px solid var(--accent)', outlineOffset: '-2px' },
  '.cm-scroller': { fontFamily: 'var(--font-code)' },
  '.cm-content': { caretColor: 'var(--text)' },
  '.cm-gutters': { border: '0', color: 'var(--text-muted)', background: 'var(--ground-sunk)' },
  '.cm-lintRange-error': { backgroundColor: 'var(--bad-ground)' },
  '.cm-tooltip': { maxWidth: '300px', color: 'var(--text)', background: 'var(--ground-raised)' },
});

interface Props {
  text: string;
  trial: Trial | undefined;
  onChange: (text: string) => void;
}

export default function JsonPane({ text, trial, onChange }: Props): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  /** The text that the draft and the editor last agreed on. */
  const agreed = useRef(text);

  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function passOn(): void {
      clearTimeout(timer);
      const typed = view.state.doc.toString();
      if (typed !== agreed.current) onChange((agreed.current = typed));
    }
    const view = (editor.current = new EditorView({
      doc: text,
      parent: parent.current!,
      extensions: [
        [json(), lineNumbers(), history(), bracketMatching(), indentOnInput(), EditorView.lineWrapping],
        [keymap.of([...defaultKeymap, ...historyKeymap]), syntaxHighlighting(COLOURS), THEME],
        EditorView.contentAttributes.of({ 'aria-label': 'The definition as JSON', tabindex: '0' }),
        EditorView.domEventHandlers({ blur: passOn }),
        EditorView.updateListener.of(({ docChanged }) => {
          if (!docChanged) return;
          clearTimeout(timer);
          timer = setTimeout(passOn, PAUSE_MS);
        }),
      ],
    }));
    return () => (passOn(), view.destroy());
  }, []);

  useEffect(() => {
    const view = editor.current!;
    if (text === agreed.current) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: (agreed.current = text) } });
  }, [text]);

  const fault =
    trial?.problem && trial.text === text
      ? { ...spanOf(text, trial.problem.place), message: trial.problem.message }
      : undefined;
  useEffect(() => {
    const view = editor.current!;
    if (view.state.doc.toString() === text)
      view.dispatch(setDiagnostics(view.state, fault ? [{ ...fault, severity: 'error' }] : []));
  }, [trial, text]);

  function goToFault(): void {
    const view = editor.current!;
    view.dispatch({
      selection: { anchor: Math.min(fault!.from, view.state.doc.length) },
      scrollIntoView: true,
    });
    view.focus();
  }

  return (
    <div class="json-pane">
      <div ref={parent} />
      {fault && (
        <Button small onClick={goToFault}>
          Go to line {text.slice(0, fault.from).split('\n').length}
        </Button>
      )}
    </div>
  );
}
