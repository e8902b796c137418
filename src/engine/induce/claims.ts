import type { LabelledField } from './learn-field.js';

interface Claim {
  text: string;
  /** How sure the field is of it. A fallback is less sure than any first choice. */
  strength: number;
  node: number;
  isNear(node: number): boolean;
  withdraw(): void;
}

function claimsOf({ labellings }: LabelledField): Map<number, Claim> {
  return new Map(
    labellings.flatMap(({ byArea, pool }, rank) =>
      [...byArea].map(([area, labels]) => {
        const { tree, node } = pool.members[labels[0].member];
        const { confidence } = labels[0];
        return [
          area,
          {
            text: labels[0].texts[0],
            node,
            strength: confidence === 1 ? Infinity : confidence - rank,
            isNear: (other: number): boolean => tree.holds(node, other) || tree.holds(other, node),
            withdraw: (): void => void byArea.delete(area),
          },
        ] as const;
      }),
    ),
  );
}

/**
 * In a record that lacks a field, the nearest thing to it is often another field's value. Where two fields that the
 * examples keep apart claim the same words, the surer one keeps them.
 */
export function settleClaims(fields: LabelledField[]): void {
  const claims = fields.map(claimsOf);
  claims.forEach((mine, index) => {
    for (const theirs of claims.slice(index + 1)) {
      const clashes = [...mine].flatMap(([area, one]) => {
        const other = theirs.get(area);
        return other && one.isNear(other.node) && one.text === other.text ? [[one, other]] : [];
      });
      if (clashes.some((pair) => pair.every(({ strength }) => strength === Infinity))) continue;
      for (const [one, other] of clashes) (one.strength < other.strength ? one : other).withdraw();
    }
  });
}
