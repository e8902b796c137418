import { CASES, expectToRead, learnCase } from './cases.js';

test.each(CASES)('%s', (name) => {
  expectToRead(learnCase(name), name);
});
