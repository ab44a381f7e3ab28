/**
 * parse5, made to stride. Its tokenizer takes one character a step, which is most of the time spent on a saved
 * page. Here it still decides on every character that could mean something, and the plain characters that follow
 * one are taken along in a single step. This leans on its protected members, so its version is pinned.
 */
import { Parser, Token, Tokenizer, type DefaultTreeAdapterMap, type ParserOptions } from 'parse5';

// No run holds a carriage return or a NUL, which parse5 replaces.
const SPACES = /[\t\n\f ]*/y;
const TEXT = /[^<&\r\0]*/y;
const RAW_TEXT = /[^<\r\0]*/y;
const ATTRIBUTE_VALUE = /[^"&\r\0]*/y;
const COMMENT = /[^<\r\0-]*/y;
const NAME = /[a-z0-9-]*/y;

const isLowerCase = (code: number): boolean => code >= 0x61 && code <= 0x7a;

class StridingTokenizer extends Tokenizer {
  /** Moves over the run that follows the present character, and returns where it ends. */
  #stride(run: RegExp): number {
    const { preprocessor } = this;
    run.lastIndex = preprocessor.pos + 1;
    run.test(preprocessor.html);
    preprocessor.pos = run.lastIndex - 1;
    return run.lastIndex;
  }

  /** Lengthens the text in hand, if the present character was plain: one that left the state as it was. */
  #extend(code: number, stateBefore: Tokenizer['state'], run: RegExp): void {
    const { html, pos } = this.preprocessor;
    if (code <= 0 || this.state !== stateBefore || html[pos] === '\r') return;
    // The tree builder treats leading spaces in ways of their own, so they stay a token of their own.
    const spaces =
      !this.currentToken && this.currentCharacterToken?.type === Token.TokenType.WHITESPACE_CHARACTER;
    this.runEnd = this.#stride(spaces ? SPACES : run);
  }

  #restOfName(): string {
    const { html, pos } = this.preprocessor;
    return html.slice(pos + 1, this.#stride(NAME));
  }

  protected override _stateData(code: number): void {
    const { state } = this;
    super._stateData(code);
    this.#extend(code, state, TEXT);
  }

  protected override _stateRawtext(code: number): void {
    const { state } = this;
    super._stateRawtext(code);
    this.#extend(code, state, RAW_TEXT);
  }

  protected override _stateScriptData(code: number): void {
    const { state } = this;
    super._stateScriptData(code);
    this.#extend(code, state, RAW_TEXT);
  }

  protected override _stateComment(code: number): void {
    const { state } = this;
    super._stateComment(code);
    this.#extend(code, state, COMMENT);
  }

  protected override _stateAttributeValueDoubleQuoted(code: number): void {
    const { state } = this;
    super._stateAttributeValueDoubleQuoted(code);
    this.#extend(code, state, ATTRIBUTE_VALUE);
  }

  protected override _stateTagName(code: number): void {
    super._stateTagName(code);
    if (isLowerCase(code)) (this.currentToken as Token.TagToken).tagName += this.#restOfName();
  }

  protected override _stateAttributeName(code: number): void {
    super._stateAttributeName(code);
    if (isLowerCase(code)) this.currentAttr.name += this.#restOfName();
  }
}

/** Gives the tree that parse5's own `parse` gives, but for spaces amid stray text in a `frameset`. */
export function parseHtml(
  source: string,
  options: Pick<ParserOptions<DefaultTreeAdapterMap>, 'treeAdapter'> = {},
): DefaultTreeAdapterMap['document'] {
  const parser = new Parser(options);
  parser.tokenizer = new StridingTokenizer(parser.options, parser);
  parser.tokenizer.write(source, true);
  return parser.document;
}
