// Our CSS and XPath, held against Chromium's own answers on the same documents.
import { chromium, expect, test, type Page } from '@playwright/test';
import fc from 'fast-check';
import { Refusal } from '../src/engine/refusal.ts';
import { compileCss } from '../src/engine/select/css.ts';
import { compileXPath } from '../src/engine/select/xpath.ts';
import { AXES } from '../src/engine/select/xpath/syntax.ts';
import { readHtml } from '../src/engine/documents/html/read.ts';
import { buildTree } from '../src/engine/tree/tree.ts';
import { readXml } from '../src/engine/documents/xml.ts';
import { findChrome } from '../src/node/browser/find.ts';
import { HTML_PAGE, NAMESPACES, XML_FEED } from './selectors/documents.ts';
import { BAD_CSS, BAD_XPATH, HTML_CSS, HTML_XPATH, XML_CSS, XML_XPATH } from './selectors/expressions.ts';

type Question = { syntax: 'css' | 'xpath'; kind: 'html' | 'xml'; expressions: string[] };

const SOURCES = { html: HTML_PAGE, xml: XML_FEED };

/** An answer is `refused`, a scalar, or the positions of the nodes found. */
function askFactpin({ syntax, kind, expressions }: Question) {
  const tree = buildTree((kind === 'html' ? readHtml : readXml)(SOURCES[kind], 'about:blank'));
  return expressions.map((expression) => {
    try {
      if (syntax === 'css')
        return compileCss(expression)
          .all(tree)
          .map(({ index }) => index)
          .join(' ');
      const found = compileXPath(expression, NAMESPACES).evaluate(tree);
      if (typeof found === 'string') return `= ${found}`;
      return found.map(({ node, attribute }) => node.index + (attribute ? `@${attribute}` : '')).join(' ');
    } catch (error) {
      if (error instanceof Refusal) return 'refused';
      throw error;
    }
  });
}

function askChromium(page: Page, question: Question) {
  const input = {
    ...question,
    source: SOURCES[question.kind],
    namespaces: NAMESPACES as Record<string, string>,
  };
  return page.evaluate(({ syntax, kind, expressions, source, namespaces }) => {
    const parsed = new DOMParser().parseFromString(source, `text/${kind}`);
    const root = parsed.documentElement;
    const positions = new Map<Node, number>([[parsed, 0]]);
    const nodes = parsed.createNodeIterator(parsed);
    for (let node: Node | null, next = 0; (node = nodes.nextNode());) {
      // A snapshot keeps neither.
      if (node instanceof Comment || node instanceof DocumentType) node.remove();
      else if (node !== parsed) positions.set(node, next++);
    }
    const label = (node: Node) =>
      node instanceof Attr ? `${positions.get(node.ownerElement!)}@${node.name}` : positions.get(node);
    const evaluate = (expression: string, type: number) =>
      parsed.evaluate(expression, root, (prefix) => namespaces[prefix!] ?? null, type);
    return expressions.map((expression) => {
      try {
        if (syntax === 'css') return [...parsed.querySelectorAll(expression)].map(label).join(' ');
        if (evaluate(expression, XPathResult.ANY_TYPE).resultType <= XPathResult.BOOLEAN_TYPE)
          return `= ${evaluate(expression, XPathResult.STRING_TYPE).stringValue}`;
        const found = evaluate(expression, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
        return Array.from({ length: found.snapshotLength }, (_, at) => label(found.snapshotItem(at)!)).join(
          ' ',
        );
      } catch {
        return 'refused';
      }
    });
  }, input);
}

const pick = (choices: string) => fc.constantFrom(...choices.split(';'));
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((all) => all.join(''));
const repeated = (part: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(part, { maxLength, size: 'max' }).map((all) => all.join(''));
const sample = (arbitrary: fc.Arbitrary<string>) => fc.sample(arbitrary, { numRuns: 1500, seed: 1 });

const compound = joined(
  pick('*;*;*;li;div;tr;p;.item'),
  pick(';;;:first-child;:nth-last-of-type(odd);:not(li *);:nth-child(2 of [class])'),
);
const chain = joined(compound, repeated(joined(pick(' ; ; > ; + ; ~ '), compound), 3));
const generatedCss = fc.oneof(
  chain,
  joined(compound, pick(':has(;:has(> ;:has(+ ;:has(~ ;:not(;:is('), chain, pick(')')),
);

const step = joined(
  // The order of an element's attributes is left open by XPath, and varies in Chromium.
  fc.constantFrom(...AXES.filter((axis) => axis !== 'attribute').map((axis) => `/${axis}::`), '//'),
  pick('*;*;node();node();text();li;tr;div'),
  repeated(
    pick(
      '[1];[2];[last()];[position() < 3];[position() > 1];[@class];[*];[. > 1];[following-sibling::*[2]];[../b]',
    ),
    2,
  ),
);
const generatedXPath = joined(
  pick('//li;//td;//p;(//b)[2];//li/@class;//dd/text();/html'),
  step,
  repeated(step, 2),
);

let page: Page;
test.beforeAll(async () => {
  page = await (await chromium.launch({ executablePath: findChrome() })).newPage();
});
test.afterAll(() => page.context().browser()!.close());

const QUESTIONS: Record<string, Question> = {
  'CSS on HTML': { syntax: 'css', kind: 'html', expressions: HTML_CSS },
  'CSS on XML': { syntax: 'css', kind: 'xml', expressions: XML_CSS },
  'generated CSS': { syntax: 'css', kind: 'html', expressions: sample(generatedCss) },
  'invalid CSS': { syntax: 'css', kind: 'html', expressions: BAD_CSS },
  'XPath on HTML': { syntax: 'xpath', kind: 'html', expressions: HTML_XPATH },
  'XPath on XML': { syntax: 'xpath', kind: 'xml', expressions: XML_XPATH },
  'generated XPath': { syntax: 'xpath', kind: 'html', expressions: sample(generatedXPath) },
  'invalid XPath': { syntax: 'xpath', kind: 'html', expressions: BAD_XPATH },
};

for (const [title, question] of Object.entries(QUESTIONS)) {
  test(`${title} gets the answers that Chromium gives`, async () => {
    const [ours, theirs] = [askFactpin(question), await askChromium(page, question)];
    const answers = question.expressions.map((expression, at) => ({
      expression,
      ours: ours[at],
      theirs: theirs[at],
    }));
    expect(answers.filter((each) => each.ours !== each.theirs)).toEqual([]);
    // Agreeing to refuse everything, or to find nothing, would prove little.
    const invalid = title.startsWith('invalid');
    expect(answers.filter((each) => (each.ours === 'refused') !== invalid)).toEqual([]);
    expect(ours.filter(Boolean).length).toBeGreaterThan(ours.length / 10);
  });
}
