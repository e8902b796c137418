export default {
  testEnvironment: 'node',
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': '<rootDir>/scripts/jest-transform.js' },
  testTimeout: 60_000,
  // Many tests wait on a daemon or a browser, so it takes three at a time to keep two cores busy.
  maxWorkers: 3,
};
