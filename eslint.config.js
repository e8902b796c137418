import js from '@eslint/js';
import { builtinModules } from 'node:module';
import tseslint from 'typescript-eslint';

const SERVICES = [
  'config',
  'crawl',
  'store',
  'alerts',
  'answers',
  'server',
  'changes',
  'lifecycle',
  'programs',
  'threads',
];
const folders = (names, message) => ({ regex: `^\\.\\.?/(.*/)?(${names.join('|')})/`, message });
const restrict = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const upward = folders(['jobs', 'cli'], 'Imports run one way: cli -> jobs -> src.');
const pure = [
  upward,
  folders(SERVICES, 'The engine knows nothing of the daemon.'),
  {
    regex: `^(node:.*|${builtinModules.join('|')}|ioredis|bullmq|undici|@crawlee/.*)$`,
    message: 'The engine is pure: no network, disk or Redis.',
  },
];

const STEPS = ['vocabulary', 'page', 'values', 'wrapper', 'profile', 'columns', 'match', 'induce', 'trust'];
/** The later steps, and the callers at the engine's top, as a file so many folders deep would name them. */
const laterThan = (index, depth) => ({
  regex: `^(\\.\\./){${depth}}(?!(${STEPS.slice(0, index + 1).join('|')})/)`,
  message: `A step of the engine imports only from those before it: ${STEPS.join(', ')}.`,
});
const stepsInOrder = STEPS.flatMap((step, index) =>
  [1, 2].map((depth) => ({
    files: [`src/engine/${step}/${'*/'.repeat(depth - 1)}*.ts`],
    rules: restrict(...pure, laterThan(index, depth)),
  })),
);

export default tseslint.config(
  { ignores: ['dist/', '.cache/', '.rewrap/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }] } },
  // Node's and the browser's globals are many; the compiler and the tests find an undefined name.
  { files: ['**/*.{js,mjs}'], rules: { 'no-undef': 'off' } },
  {
    files: ['{src,jobs,cli,web}/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  { files: ['jobs/**'], rules: restrict(folders(['cli'], 'Imports run one way: cli -> jobs -> src.')) },
  { files: ['src/**'], rules: restrict(upward) },
  // The server is handed the operations, and needs only their types.
  { files: ['src/server/**'], rules: restrict({ ...upward, allowTypeImports: true }) },
  {
    files: ['src/engine/**', 'src/index.ts'],
    rules: {
      ...restrict(...pure),
      'no-restricted-properties': [
        'error',
        { object: 'Math', property: 'random', message: 'The engine is deterministic: use a seeded generator.' },
        { object: 'Date', property: 'now', message: 'The engine has no clock.' },
      ],
    },
  },
  stepsInOrder,
);
