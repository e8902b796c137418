import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import { formatMoment } from '../format.js';
import { appliedTheme } from './theme.js';

export interface Point {
  at: string;
  value: number;
  /** The healthy range at this point. */
  band?: { low: number; high: number };
  /** Drawn in red. */
  alarming?: boolean;
  /** Written on a vertical line. */
  mark?: string;
}

interface ChartProps {
  title: string;
  points: Point[];
  format(value: number): string;
  height: number;
  /** `share` runs from 0 to 1, `count` from 0, and `price` holds each value until the next. */
  scale: 'share' | 'count' | 'price';
}

const FONT = '11px Inter, sans-serif';
const secondsOf = (point: Point): number => Date.parse(point.at) / 1000;

const RANGES: Record<ChartProps['scale'], uPlot.Range.Function> = {
  share: () => [0, 1],
  count: (_plot, _least, most) => [0, Math.ceil(Math.max(most, 4) * 1.1)],
  price: (_plot, least, most) => uPlot.rangeNum(least, most, 0.2, true),
};

/** A canvas cannot read the style sheet's colours, so they are resolved on an element. */
function colourOf(element: HTMLElement, name: string): string {
  element.style.color = `var(--${name})`;
  const { color } = getComputedStyle(element);
  element.style.color = '';
  return color;
}

function drawMarks(plot: uPlot, points: Point[], colour: (name: string) => string): void {
  const { ctx, bbox } = plot;
  const pixel = devicePixelRatio;
  ctx.save();
  ctx.lineWidth = pixel;
  ctx.font = `600 ${10 * pixel}px Inter, sans-serif`;
  ctx.textAlign = 'center';
  ctx.textBaseline = 'bottom';
  ctx.setLineDash([3 * pixel, 3 * pixel]);
  for (const point of points) {
    const x = plot.valToPos(secondsOf(point), 'x', true);
    if (point.mark) {
      ctx.strokeStyle = ctx.fillStyle = colour('muted');
      ctx.stroke(new Path2D(`M${x} ${bbox.top - 4 * pixel}V${bbox.top + bbox.height}`));
      ctx.fillText(point.mark, x, bbox.top - 6 * pixel);
    }
    if (point.alarming || points.length <= 40) {
      ctx.fillStyle = colour(point.alarming ? 'bad' : 'accent');
      ctx.beginPath();
      ctx.arc(x, plot.valToPos(point.value, 'y', true), (point.alarming ? 4 : 2.5) * pixel, 0, 2 * Math.PI);
      ctx.fill();
    }
  }
  ctx.restore();
}

/** The size, scales and axes of a chart whose points lie at these times, in seconds. */
export function frameOf(
  host: HTMLElement,
  { format, height, scale }: Pick<ChartProps, 'format' | 'height' | 'scale'>,
  times: number[],
): Omit<uPlot.Options, 'series'> {
  const axis = { font: FONT, stroke: colourOf(host, 'muted'), ticks: { show: false } };
  const [first, last] = [times[0], times.at(-1)!];
  const margin = (last - first) * 0.02 || 60;
  return {
    width: host.clientWidth,
    height,
    padding: [20, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: { x: { range: [first - margin, last + margin] }, y: { range: RANGES[scale] } },
    axes: [
      { ...axis, grid: { show: false }, size: 26, space: 90, values: timeLabels(last - first) },
      {
        ...axis,
        grid: { stroke: colourOf(host, 'line'), width: 1 },
        size: scale === 'price' ? 72 : 48,
        space: 28,
        filter: (_plot, splits) => splits.map((value) => (scale === 'count' && value % 1 ? null : value)),
        values: (_plot, splits) => splits.map((value) => (value === null ? '' : format(value))),
      },
    ],
  };
}

function createPlot(host: HTMLElement, chart: ChartProps, onHover: (index?: number) => void): uPlot {
  const { points, scale } = chart;
  const colour = (name: string): string => colourOf(host, name);
  const edge = { stroke: colour('band-edge'), width: 1, points: { show: false } };
  const times = points.map(secondsOf);
  const paths = scale === 'price' ? uPlot.paths.stepped!({ align: 1 }) : undefined;
  const options: uPlot.Options = {
    ...frameOf(host, chart, times),
    series: [{}, edge, edge, { stroke: colour('accent'), width: 2, paths, points: { show: false } }],
    bands: [{ series: [1, 2], fill: colour('band') }],
    hooks: {
      draw: [(plot) => drawMarks(plot, points, colour)],
      setCursor: [(plot) => onHover(plot.cursor.idx ?? undefined)],
    },
  };
  const bound = (side: 'low' | 'high'): (number | null)[] => points.map((point) => point.band?.[side] ?? null);
  return new uPlot(options, [times, bound('high'), bound('low'), points.map((point) => point.value)], host);
}

function timeLabels(spanSeconds: number): uPlot.Axis.DynamicValues {
  const clock: Intl.DateTimeFormatOptions = { timeStyle: spanSeconds < 600 ? 'medium' : 'short', hourCycle: 'h23' };
  return (_plot, splits) =>
    splits
      .map((seconds) => {
        const date = new Date(seconds * 1000);
        const midnight = date.getHours() + date.getMinutes() + date.getSeconds() === 0;
        return date.toLocaleString(undefined, midnight ? { month: 'short', day: 'numeric' } : clock);
      })
      .map((label, index, labels) => (label === labels[index - 1] ? '' : label));
}

/** Draws into the element that is given the returned ref, and again when the data or the theme changes. */
export function usePlot(create: (host: HTMLElement) => uPlot, data: unknown): RefObject<HTMLDivElement | null> {
  const host = useRef<HTMLDivElement>(null);
  const theme = appliedTheme.use();
  useLayoutEffect(() => {
    const element = host.current!;
    const plot = create(element);
    const resizing = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: plot.height }));
    resizing.observe(element);
    return () => {
      resizing.disconnect();
      plot.destroy();
    };
  }, [JSON.stringify(data), theme]);
  return host;
}

/** A value over time. `points` are in order, and there is at least one. */
export function Chart(chart: ChartProps): VNode {
  const { title, points, format } = chart;
  const [hovered, setHovered] = useState<number | undefined>(undefined);
  const host = usePlot((element) => createPlot(element, chart, setHovered), points);

  const shown = points[hovered ?? -1] ?? points.at(-1);
  const values = points.map((point) => point.value);
  const description = `${title}: between ${format(Math.min(...values))} and ${format(Math.max(...values))}`;
  return (
    <figure class="chart">
      <figcaption>
        <span class="clip">{title}</span>
        <span class="muted clip">{hovered !== undefined && formatMoment(shown.at)}</span>
        <strong class={shown.alarming ? 'bad' : ''}>{format(shown.value)}</strong>
      </figcaption>
      <div ref={host} role="img" aria-label={description} />
    </figure>
  );
}
