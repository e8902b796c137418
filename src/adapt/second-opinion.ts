import type { Reason } from '../check/verdict.js';
export function secondOpinion(_w: unknown, _p: unknown, suspicions: Reason[]): Reason[] { return suspicions.filter(({ code }) => code === 'template-changed'); }
