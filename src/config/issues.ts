import type { z } from 'zod';
import { under, type Problem } from './consistency.js';

type Issue = z.core.$ZodIssue;

const NOUNS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys',
  record: 'a set of keys',
};

/** The schemas' complaints in the words of the manual, for those that bring no message of their own. */
export function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${NOUNS[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.join(', ')}`;
    case 'invalid_union':
      return Array.isArray(issue.options) ? `must be one of ${issue.options.join(', ')}` : undefined;
    case 'too_small':
      if (issue.origin === 'array') return 'must not be empty';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`;
    default:
      return undefined;
  }
}

export function toProblems(issues: Issue[]): Problem[] {
  return issues.flatMap((issue): Problem[] => {
    if (issue.code === 'unrecognized_keys') {
      return issue.message.split('\n').map((message, at) => ({ path: [...issue.path, issue.keys[at]], message }));
    }
    if (issue.code === 'invalid_key') return under(issue.path, toProblems(issue.issues));
    if (issue.code === 'invalid_union' && issue.errors.length > 0)
      return under(issue.path, likeliestForm(issue.errors));
    return [{ path: issue.path, message: issue.message }];
  });
}

/** Of the forms that a value may take, the one meant is of the right type and has the fewest faults. */
function likeliestForm(forms: Issue[][]): Problem[] {
  const isOtherType = ([first]: Issue[]): boolean => first.code === 'invalid_type' && first.path.length === 0;
  const ranked = forms.filter((form) => !isOtherType(form)).map(toProblems);
  if (ranked.length === 0) {
    const message = [...new Set(forms.map(([first]) => first.message))].join(' or ').replaceAll(' or must be', ' or');
    return [{ path: [], message }];
  }
  const reachesInside = ranked.filter((problems) => problems.some(({ path }) => path.length > 0));
  return (reachesInside.length > 0 ? reachesInside : ranked).sort((one, other) => one.length - other.length)[0];
}
