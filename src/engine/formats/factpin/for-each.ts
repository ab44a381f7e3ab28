// Checks the `forEach` key beyond its shape.
import { linkTarget } from '../../addresses.ts';
import type { Column } from '../../plan/batch.ts';
import { at } from '../../refusal.ts';
import { checkAddresses, givesAddresses, type Level } from '../../run/for-each.ts';
import { invalid } from '../../schema.ts';
import { compileCss } from '../../select/css.ts';
import { checkActions, each } from '../steps.ts';

function checkLevel(level: Level): void {
  for (const [key, value] of Object.entries(level))
    if (/^(selector|options|submit)$/.test(key)) at(key, () => compileCss(value as string));
  if (level.type === 'address') checkAddresses(level.values ?? [], (index) => `values[${index}]`);
  if (level.type === 'term') {
    const { selector, template } = level;
    if (!selector === !template) throw invalid('Give either "selector", the search box, or "template".');
    if (template && !(template.includes('{term}') && linkTarget(template, 'https://site.example')))
      throw invalid('Give an address with {term} where the search term goes.', 'template');
  }
  if (level.type !== 'view') return;
  each('views', level.views, (view) => {
    checkActions(view.actions);
    if (view.url) checkAddresses([view.url], () => 'url');
    if (level.views.find(({ label }) => label === view.label) !== view)
      throw invalid(`Two views have the label "${view.label}". Rename one.`, 'label');
  });
}

/** `columns` are the definition's own. */
export function checkLevels(levels: readonly Level[], columns: readonly Column[]): void {
  const taken = new Set(columns.map(({ id }) => id));
  each('forEach', levels, (level) => {
    checkLevel(level);
    const { column, type } = level;
    if (level !== levels[0] && givesAddresses(level))
      throw invalid('A level that gives addresses must be the first. Move it up.');
    if (type === 'term' && levels.find((other) => other.type === type) !== level)
      throw invalid('Only one level can be of search terms.');
    if (column === undefined) {
      if (levels.length > 1) throw invalid('Views that nest with another level need a "column".');
      return;
    }
    if (taken.has(column))
      throw invalid(`Duplicate column "${column}". Give the input's column a name of its own.`, 'column');
    taken.add(column);
  });
}
