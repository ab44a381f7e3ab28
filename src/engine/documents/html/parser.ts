/**
 * parse5, made to stride. Its tokenizer takes one character a step, which is most of the time spent on a saved
 * page. Here it still decides on every character that could mean something, and the plain characters that follow
 * one are taken along in a single step. A tag that was seen before, as most of a list's are, is not read again.
 * This leans on its protected members, so its version is pinned.
 */
import { html, Parser, Token, Tokenizer, type TreeAdapter, type TreeAdapterTypeMap } from 'parse5';

// No run holds a carriage return or a NUL, which parse5 replaces.
const SPACES = /[\t\n\f ]*/y;
const TEXT = /[^<&\r\0]*/y;
const RAW_TEXT = /[^<\r\0]*/y;
const ATTRIBUTE_VALUE = /[^"&\r\0]*/y;
const COMMENT = /[^<\r\0-]*/y;
const NAME = /[a-z0-9-]*/y;
const PLAIN_VALUE = /="[^"&\r\0]*"/y;
/** What follows the `<`. A longer tag is seldom repeated. */
const SHORT_TAG = /[^<>\r]{1,160}>/y;

const MAX_KNOWN = 4096;
const LESS_THAN = 0x3c;

const isLowerCase = (code: number): boolean => code >= 0x61 && code <= 0x7a;

/** The tree builder changes the tokens that it is given. */
function copyOf({ type, tagName, tagID, selfClosing, attrs }: Token.TagToken): Token.TagToken {
  const copies = attrs.map(({ name, value }) => ({ name, value }));
  return { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs: copies, location: null };
}

interface KnownTag {
  /** What follows its `<`. */
  source: string;
  token: Token.TagToken;
  next: KnownTag | undefined;
}

class StridingTokenizer extends Tokenizer {
  /** By their source. Sharing their names and values also saves memory. */
  readonly #knownTags = new Map<string, KnownTag>();
  #lastTag: KnownTag | undefined;
  readonly #names = new Map<string, string>();
  /** The source of the tag that is being read, if it ends at `#newTagEnd`. */
  #newTag = '';
  #newTagEnd = -1;

  /** Where `run` ends if it follows the present character, or 0 if it does not. */
  #endOf(run: RegExp): number {
    run.lastIndex = this.preprocessor.pos + 1;
    run.test(this.preprocessor.html);
    return run.lastIndex;
  }

  /** Moves over the run that follows the present character, and returns where it ends. */
  #stride(run: RegExp): number {
    const end = this.#endOf(run);
    this.preprocessor.pos = end - 1;
    return end;
  }

  /** Lengthens the text in hand, if the present character was plain: one that left the state as it was. */
  #extend(code: number, stateBefore: Tokenizer['state'], run: RegExp): void {
    const { html: source, pos } = this.preprocessor;
    if (code <= 0 || this.state !== stateBefore || source[pos] === '\r') return;
    // The tree builder treats leading spaces in ways of their own, so they stay a token of their own.
    const spaces =
      !this.currentToken && this.currentCharacterToken?.type === Token.TokenType.WHITESPACE_CHARACTER;
    this.runEnd = this.#stride(spaces ? SPACES : run);
  }

  #restOfName(): string {
    const { html: source, pos } = this.preprocessor;
    return source.slice(pos + 1, this.#stride(NAME));
  }

  /** The runtime keeps one copy of a property's name, and tells two such strings apart without reading them. */
  #shared(name: string): string {
    let shared = this.#names.get(name);
    if (shared === undefined) {
      if (this.#names.size === MAX_KNOWN) return name;
      this.#names.set(name, (shared = Object.keys({ [name]: 0 })[0]!));
    }
    return shared;
  }

  /** The tag that follows the present `<`, if it was seen before. */
  #knownTag(): KnownTag | undefined {
    const { html: source, pos } = this.preprocessor;
    // Comparing with the tag that came next last time is quicker than cutting the text out and looking it up.
    const expected = this.#lastTag?.next;
    if (expected && source.startsWith(expected.source, pos + 1)) return expected;
    const end = this.#endOf(SHORT_TAG);
    if (!end) return undefined;
    this.#newTag = source.slice(pos + 1, end);
    this.#newTagEnd = end;
    const known = this.#knownTags.get(this.#newTag);
    if (known && this.#lastTag) this.#lastTag.next = known;
    return known;
  }

  #emitsKnownTag(): boolean {
    const known = (this.#lastTag = this.#knownTag());
    if (!known) return false;
    this.preprocessor.pos += known.source.length;
    const token = copyOf(known.token);
    this.prepareToken(token);
    if (token.type === Token.TokenType.END_TAG) {
      this.handler.onEndTag(token);
    } else {
      this.lastStartTagName = token.tagName;
      this.handler.onStartTag(token);
    }
    return true;
  }

  protected override emitCurrentTagToken(): void {
    const token = this.currentToken as Token.TagToken;
    token.tagName = this.#shared(token.tagName);
    for (const attribute of token.attrs) attribute.name = this.#shared(attribute.name);
    if (this.preprocessor.pos + 1 === this.#newTagEnd) {
      if (this.#knownTags.size === MAX_KNOWN) this.#knownTags.clear();
      this._flushRun('');
      token.tagID = html.getTagID(token.tagName);
      this.#knownTags.set(this.#newTag, { source: this.#newTag, token: copyOf(token), next: undefined });
    }
    super.emitCurrentTagToken();
  }

  protected override _stateData(code: number): void {
    if (code === LESS_THAN && this.#emitsKnownTag()) return;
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

  protected override _stateBeforeAttributeName(code: number): void {
    const { state, preprocessor } = this;
    super._stateBeforeAttributeName(code);
    const end = isLowerCase(code) && this.#endOf(PLAIN_VALUE);
    if (!end) return;
    this._leaveAttrName();
    this.runStart = preprocessor.pos + 3;
    this.runEnd = preprocessor.pos = end - 1;
    this._flushRun('');
    this.state = state;
  }
}

/** Gives the tree that parse5's own `parse` gives, but for spaces amid stray text in a `frameset`. */
export function parseHtml<Types extends TreeAdapterTypeMap>(
  source: string,
  treeAdapter: TreeAdapter<Types>,
): Types['document'] {
  const parser = new Parser({ treeAdapter });
  parser.tokenizer = new StridingTokenizer(parser.options, parser);
  // The caller holds the source anyway, and positions in it stay true.
  parser.tokenizer.preprocessor.bufferWaterline = Infinity;
  parser.tokenizer.write(source, true);
  return parser.document;
}
