import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import uPlot from 'uplot';
import { frameOf, usePlot } from '../../components/chart.js';
import { formatMoment, formatPrice } from '../../format.js';

/** One offer's prices. Each holds until the next, and the last until the offer was last seen. */
export interface Line {
  name: string;
  steps: { at: string; amount: number | null }[];
  until: string;
}

const HEIGHT = 280;

/** Steps of the golden angle keep any number of neighbours apart, at a lightness that both themes show. */
const colourAt = (index: number): string => `oklch(0.64 0.16 ${(275 + index * 137.5) % 360})`;

function amountAt({ steps, until }: Line, time: string): number | null {
  return time > until ? null : (steps.findLast(({ at }) => at <= time)?.amount ?? null);
}

export function PricesChart({ lines: given, currency }: { lines: Line[]; currency?: string }): VNode {
  const [hovered, setHovered] = useState<number | undefined>(undefined);
  // By name, so that a site keeps its colour when another becomes the cheapest.
  const lines = given.toSorted((a, b) => a.name.localeCompare(b.name));
  const times = [...new Set(lines.flatMap(({ steps, until }) => [...steps.map(({ at }) => at), until]))].sort();
  const format = (amount: number): string => formatPrice({ amount, currency });

  const host = usePlot((element) => {
    const seconds = times.map((at) => Date.parse(at) / 1000);
    const series = lines.map((_, index): uPlot.Series => {
      const colour = colourAt(index);
      const points = { show: times.length <= 40, size: 5, fill: colour };
      return { stroke: colour, width: 2, paths: uPlot.paths.stepped!({ align: 1 }), points };
    });
    const options = {
      ...frameOf(element, { format, height: HEIGHT, scale: 'price' }, seconds),
      series: [{}, ...series],
      hooks: { setCursor: [(plot: uPlot) => setHovered(plot.cursor.idx ?? undefined)] },
    };
    return new uPlot(options, [seconds, ...lines.map((line) => times.map((time) => amountAt(line, time)))], element);
  }, lines);

  const moment: string | undefined = times[hovered ?? -1];
  const shown = lines.map((line) => {
    const amount = amountAt(line, moment ?? line.until);
    return `${line.name} ${amount === null ? '–' : format(amount)}`;
  });
  return (
    <figure class="chart">
      <figcaption>
        <span>Prices{currency && ` in ${currency}`}</span>
        <span class="muted clip">{moment && formatMoment(moment)}</span>
      </figcaption>
      <div ref={host} role="img" aria-label={`Prices over time: ${shown.join(', ')}`} />
      <ul class="legend">
        {shown.map((text, index) => (
          <li class="line" style={{ '--line-colour': colourAt(index) }}>
            {text}
          </li>
        ))}
      </ul>
    </figure>
  );
}
