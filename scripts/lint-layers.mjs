// An oxlint plugin that holds the order of imports: a folder may import only those listed before it.
import { dirname, relative, resolve, sep } from 'node:path';

const HOSTS = 'content worker offscreen background node ui';

/** For each folder, its subfolders from the lowest to the highest. Names that share a string may not import each other. */
const LAYERS = {
  '': ['engine', 'model', 'protocol', 'store', HOSTS],
  engine: [
    'tree',
    'select values',
    'tables',
    'documents',
    'plan',
    'signs',
    'run',
    'formats',
    'job export',
    'diff',
    'history',
    'infer bundle',
  ],
  'engine/documents': ['html office pdf', 'workbook data image'],
  'engine/documents/pdf': ['text', 'tables ocr'],
  'engine/formats': ['factpin', 'compat'],
  'engine/infer': [
    'page-index',
    'selectors',
    'columns',
    'lists',
    'tables',
    'structure',
    'pick printed',
    'inputs paging',
    'repair settle',
  ],
  'engine/bundle': ['redact report'],
  store: ['runs', 'definitions', 'backup'],
  background: ['tabs', 'jobs', 'authoring', 'clients schedules'],
  content: ['grids', 'snapshot', 'actions picker probe sweep'],
  node: ['io browser', 'client', 'queue library', 'cli'],
  ui: [
    'kit',
    'table',
    'evidence',
    'verdict',
    'bundle search',
    'export',
    'crawl import changes',
    'run',
    'history tab schedules settings',
    'author',
    'documents library',
    'page',
    'shell',
  ],
  'ui/author': ['pick', 'inputs', 'suggest', 'edit'],
};

const SOURCE = resolve(import.meta.dirname, '../src');
const foldersOf = (file) => relative(SOURCE, dirname(file)).split(sep);

/** Why one file may not import the other, if it may not. A folder's loose files are in no layer. */
function violation(importer, imported) {
  const [from, to] = [foldersOf(importer), foldersOf(imported)];
  const depth = from.findIndex((name, index) => name !== to[index]);
  const parent = from.slice(0, depth).join('/');
  if (depth < 0 || !from[depth] || !to[depth] || !LAYERS[parent] || to[0] === '..') return undefined;
  const [own, other] = [from[depth], to[depth]].map((name) =>
    LAYERS[parent].findIndex((layer) => layer.split(' ').includes(name)),
  );
  if (own < 0 || other < 0) return `Give each folder of src/${parent} its place in scripts/lint-layers.mjs.`;
  return own > other ? undefined : `"${from[depth]}" may not import "${to[depth]}", which is not below it.`;
}

const order = {
  create(context) {
    const check = ({ source }) => {
      const path = source?.value;
      // With a query, an import gives the name of a built file and none of its code.
      if (typeof path !== 'string' || !path.startsWith('.') || path.includes('?')) return;
      const message = violation(context.filename, resolve(dirname(context.filename), path));
      if (message) context.report({ node: source, message });
    };
    return { ImportDeclaration: check, ExportNamedDeclaration: check, ImportExpression: check };
  },
};

export default { meta: { name: 'layers' }, rules: { order } };
