import { mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A valid EAN-13 for each number. */
export function barcode(number: number) {
  const digits = `4012345${String(number).padStart(5, '0')}`;
  const sum = [...digits].reduce((total, digit, at) => total + Number(digit) * (at % 2 ? 3 : 1), 0);
  return digits + ((10 - (sum % 10)) % 10);
}

/** Gives the function that writes a file of these lines and returns its path. The files go after the test file. */
export function useFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'rewrap-lists-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name: string, ...lines: string[]) => {
    writeFileSync(join(folder, name), lines.join('\n'));
    // A harvest waits for a file that has only just changed.
    utimesSync(join(folder, name), 0, 0);
    return join(folder, name);
  };
}
