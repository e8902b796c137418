import { groupBy, share, spread, sum, uniqueBy } from '../page/statistics.js';
import { nodeText } from '../page/text.js';
import { nearestShape, shapeOf } from '../page/text-shape.js';
import type { Tree } from '../page/tree.js';
import { rangesOf, type Scope, type Territory } from '../wrapper/scopes.js';
import { outermost } from '../wrapper/voting.js';
import { placesOf, type Naming, type PlaceName } from './places.js';

/** For each record, the nodes that it has in one place. */
export type Column = number[][];

/** A column that was traced from some of its nodes. */
export interface Traced {
  nodes: Column;
  /** For each record: the share of the first nodes' places, by weight, that its own node has too. */
  support: number[];
}

export interface Tracing {
  /** The nodes that some records are known to have in the column. None: the record is known to lack it. */
  seeds: Map<number, number[]>;
  many?: boolean;
  /** What a node would put into the column. A node that gives nothing is in no column. */
  valueAt?: (tree: Tree, node: number) => string | undefined;
}

const MAX_SCOPE_NODES = 600;
const SUPPORT = { least: 0.2, fair: 0.5, sure: 0.9 };
const NEGLIGIBLE = 0.05;
const MIN_LIKE_SHAPE = 0.4;
/** Names that say what a node is, and not just where it stands. */
const TELLING: Naming[] = ['label', 'role', 'signed', 'named'];

/** Records side by side, aligned by the places that they have in one scope. Each tag is aligned when first asked for. */
export class Table {
  private readonly byTag = new Map<string, [record: number, node: number][]>();
  /** For each record, the outermost nodes of its scope. */
  private readonly tops: Set<number>[];
  private readonly names: Map<number, PlaceName[]>[];
  private readonly columns = new Map<string, Map<number, number[]>>();

  constructor(
    readonly records: Territory[],
    readonly scope: Scope,
  ) {
    this.names = records.map(() => new Map());
    this.tops = records.map((territory, record) => {
      const { tree, element } = territory;
      const tops = new Set<number>();
      const looksBack = scope === 'heading' || scope === 'before';
      for (const { from, to } of rangesOf(territory, scope)) {
        const start = looksBack ? Math.max(from, Math.min(element.from, to) - MAX_SCOPE_NODES) : from;
        for (let [node, top] = [start, start]; node < to; node++) {
          if (node === start || node >= tree.end[top] || (scope === 'heading' && tree.holds(top, territory.anchor)))
            tops.add((top = node));
          const { name } = tree.tag[node];
          if (!this.byTag.get(name)?.push([record, node])) this.byTag.set(name, [[record, node]]);
        }
      }
      return tops;
    });
  }

  private align(tag: string): void {
    for (const [record, node] of this.byTag.get(tag) ?? []) {
      for (const { key } of this.placesAt(record, node)) {
        let column = this.columns.get(key);
        if (!column) this.columns.set(key, (column = new Map()));
        if (!column.get(record)?.push(node)) column.set(record, [node]);
      }
    }
    this.byTag.delete(tag);
  }

  placesAt(record: number, node: number): PlaceName[] {
    let places = this.names[record].get(node);
    if (places) return places;
    const { tree } = this.records[record];
    let top = node;
    while (top > 0 && !this.tops[record].has(top)) top = tree.parent[top];
    this.names[record].set(node, (places = placesOf(this.records[record], this.scope, top, node)));
    return places;
  }

  /** The share of one node's places, by weight, that a node of another record has too. */
  likeness(record: number, node: number, otherRecord: number, other: number): number {
    const [mine, theirs] = [this.placesAt(record, node), this.placesAt(otherRecord, other)];
    const shared = mine.filter(({ key }) => theirs.some((place) => place.key === key));
    return sum(shared.map(({ weight }) => weight)) / Math.max(1, sum(mine.map(({ weight }) => weight)));
  }

  /** Every column that at least so many records fill: the nodes that have one name. */
  allColumns(leastFilled: number): Column[] {
    for (const tag of [...this.byTag.keys()]) this.align(tag);
    const filled = [...this.columns.values()].filter(({ size }) => size >= leastFilled);
    return uniqueBy(filled, (column) => [...column.values()].join(' ')).map((column) =>
      this.records.map((_, record) => column.get(record) ?? []),
    );
  }

  /** Traces a column through all records. Each name that its known nodes bear out votes for a node in every other record. */
  trace({ seeds, many = false, valueAt = nodeText }: Tracing): Traced {
    const { records } = this;
    const value = (record: number, node: number): string | undefined => valueAt(records[record].tree, node);
    const known = [...seeds].filter(([, nodes]) => nodes.length);
    const places = uniqueBy(
      known.flatMap(([record, nodes]) => nodes.flatMap((node) => this.placesAt(record, node))),
      ({ key }) => key,
    );
    for (const [record, nodes] of known) for (const node of nodes) this.align(records[record].tree.tag[node].name);
    const picked = (key: string, record: number): number[] => {
      const nodes = this.columns.get(key)?.get(record) ?? [];
      const gives = (node: number): unknown => value(record, node);
      return many
        ? nodes.filter(gives)
        : [(this.scope === 'heading' ? nodes.findLast(gives) : nodes.find(gives)) ?? []].flat();
    };
    const voters = places.map(({ key, weight }) => {
      const agreements = [...seeds].flatMap(([record, nodes]) => {
        const wanted = new Set(nodes.map((node) => value(record, node)));
        const found = picked(key, record).map((node) => value(record, node));
        if (found.some((text) => !wanted.has(text))) return [-1];
        return nodes.length ? [new Set(found).size / wanted.size] : [];
      });
      const column = this.columns.get(key) ?? new Map<number, number[]>();
      const others = [...column.keys()].filter((record) => !seeds.has(record)).length;
      const worth =
        weight *
        (agreements.includes(-1) ? NEGLIGIBLE : 1) *
        (sum(agreements.map((agreement) => Math.max(0, agreement))) / known.length) ** (many ? 8 : 2) *
        (!many && known.some(([record]) => (column.get(record)?.length ?? 0) > 1) ? 0.6 : 1) *
        // What no other record has is an accident of the known ones.
        Math.min(1, (3 * others) / Math.max(1, records.length - seeds.size));
      return { key, worth, filled: [...column.keys()] };
    });
    const most = Math.max(0, ...voters.map(({ worth }) => worth));
    const votes = records.map(() => new Map<number, number>());
    let total = 0;
    for (const { key, worth, filled } of voters.filter((voter) => voter.worth > NEGLIGIBLE * most)) {
      total += worth;
      for (const record of filled)
        for (const node of picked(key, record)) votes[record].set(node, (votes[record].get(node) ?? 0) + worth);
    }
    const ranked = votes.map((byNode, record) =>
      (
        seeds.get(record)?.map((node) => ({ node, support: 1 })) ??
        [...byNode].map(([node, worth]) => ({ node, support: worth / total }))
      ).sort((one, other) => other.support - one.support || one.node - other.node),
    );
    let belongs: ReturnType<Table['belonging']> | undefined;
    const belonging = (): NonNullable<typeof belongs> =>
      (belongs ??= this.belonging(
        ranked.map((found) => found.filter(({ support }) => support >= SUPPORT.sure).map(({ node }) => node)),
        seeds,
        value,
      ));
    const chosen = ranked.map((found, record) => {
      if (seeds.has(record)) return found;
      const least = this.scope === 'heading' ? SUPPORT.fair : SUPPORT.least;
      const fits = ({ node, support }: (typeof found)[number]): boolean =>
        support >= SUPPORT.sure || (support >= least && belonging()(record, node, support));
      if (!many) return [found.find(fits) ?? []].flat();
      const fitting = found.filter(fits);
      const peers = fitting.filter(({ support }) => support >= SUPPORT.fair * fitting[0].support);
      return outermost(
        records[record].tree,
        peers.sort((one, other) => one.node - other.node),
      );
    });
    return {
      nodes: chosen.map((found) => found.map(({ node }) => node).sort((one, other) => one - other)),
      support: chosen.map((found) => Math.max(0, ...found.map(({ support }) => support))),
    };
  }

  /** Places that stand beside the column in one record are not the column in another, however well they fill its gap. */
  private belonging(
    sure: Column,
    seeds: Map<number, number[]>,
    value: (record: number, node: number) => string | undefined,
  ): (record: number, node: number, support: number) => boolean {
    const settled = [...sure.keys()].filter((record) => sure[record].length || seeds.has(record));
    const members = settled.flatMap((record) => sure[record].map((node) => ({ record, node })));
    const own = groupBy(
      members.flatMap(({ record, node }) => this.placesAt(record, node)),
      ({ key }) => key,
    );
    const texts = members.map(({ record, node }) => value(record, node) ?? '');
    const shapes = spread(texts, 20).map(shapeOf);
    const hasOwn = (naming: Naming): boolean =>
      share(members, ({ record, node }) => this.placesAt(record, node).some((place) => place.naming === naming)) === 1;
    const [isLabelled, hasClass] = [hasOwn('label'), hasOwn('class')];
    const standsBeside = (key: string): boolean =>
      settled.some((record) => {
        const { tree } = this.records[record];
        const isApart = (node: number): boolean =>
          sure[record].every(
            (other) =>
              !tree.holds(other, node) && !tree.holds(node, other) && value(record, other) !== value(record, node),
          );
        return this.columns
          .get(key)
          ?.get(record)
          ?.some((node) => value(record, node) && isApart(node));
      });
    return (record, node, support) => {
      const places = this.placesAt(record, node);
      const foreign = places.filter(({ key }) => !own.has(key));
      if (foreign.some(({ naming, key }) => TELLING.includes(naming) && standsBeside(key))) return false;
      const namedOtherwise = (naming: Naming): boolean =>
        foreign.some((place) => place.naming === naming) &&
        !places.some((place) => place.naming === naming && own.has(place.key));
      if (isLabelled && namedOtherwise('label') && support < SUPPORT.fair + 0.2) return false;
      if (support >= SUPPORT.fair) return true;
      const text = value(record, node) ?? '';
      return (
        !(hasClass && namedOtherwise('class') && !/\d/.test(text)) &&
        nearestShape(shapeOf(text), shapes) >= MIN_LIKE_SHAPE
      );
    };
  }
}
