import { existsSync, readFileSync } from 'node:fs';

const [file, failedSteps] = process.argv.slice(2);
const results = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
const { numPassedTests = 0, numFailedTests = 0, numRuntimeErrorTestSuites = 0 } = results;

// A run that failed in another step must not end on "0 failed".
console.log(
  `${numPassedTests} passed, ${Math.max(numFailedTests + numRuntimeErrorTestSuites, Number(failedSteps))} failed`,
);
