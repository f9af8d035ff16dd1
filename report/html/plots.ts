// Plots hold marks and axes only. Names stay in the HTML around them, where they can wrap.
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom/worker';
import type { Interval } from '../../method/stats/wilson.ts';
import { dollars } from '../../method/wording.ts';
import type { CostPoint, Point } from '../document.ts';
import type { Markup } from '../markup.ts';
import { oneLine, percent, signed } from '../words.ts';

/** Near a phone's width, so that no plot is scaled far. */
const WIDTH = 400;
const MOST_TREND_TICKS = 3;

interface Svg {
  outerHTML: string;
  querySelector(selector: string): { remove(): void } | null;
  setAttribute(name: string, value: string): void;
}

const { document } = parseHTML('<html></html>') as unknown as { document: never };

function draw(options: Plot.PlotOptions): Markup {
  const svg = Plot.plot({ document, width: WIDTH, className: 'plot', ...options }) as unknown as Svg;
  // The page's policy allows only its own stylesheet.
  svg.querySelector('style')?.remove();
  // Every number that is drawn is also written out nearby.
  svg.setAttribute('aria-hidden', 'true');
  return { source: svg.outerHTML };
}

/** Rates run from 0 to 100%. Differences are centred on zero, and take the room that they need. */
export function limitsOf(scale: 'rate' | 'difference', points: readonly Point[]): Interval {
  if (scale === 'rate') return [0, 1];
  const widest = Math.max(...points.flatMap((point) => point.interval ?? []).map(Math.abs));
  const limit = [0.1, 0.2, 0.5].find((step) => widest <= step) ?? 1;
  return [-limit, limit];
}

const ticksOf = ([low, high]: Interval) => [0, 1, 2, 3, 4].map((step) => low + ((high - low) * step) / 4);
const SIDES = { marginLeft: 22, marginRight: 22, marginTop: 0, marginBottom: 0 };
const GRID = { strokeOpacity: 0.14 };
const BAR = { className: 'bar', strokeWidth: 6 };
const DOT = { className: 'dot', r: 5.5, fill: 'currentColor' };

export function intervalPlot({ value, interval }: Point, limits: Interval): Markup {
  return draw({
    ...SIDES,
    height: 44,
    x: { domain: limits, axis: null, clamp: true },
    marks: [
      Plot.ruleX(ticksOf(limits), GRID),
      limits[0] < 0 ? Plot.ruleX([0], { strokeDasharray: '3 3' }) : null,
      interval && Plot.ruleY([interval], { y: null as never, x1: '0', x2: '1', ...BAR }),
      value === null ? null : Plot.dotX([value], DOT),
    ],
  });
}

export function axisPlot(limits: Interval): Markup {
  const tickFormat = limits[0] < 0 ? signed : percent;
  return draw({
    ...SIDES,
    height: 22,
    marginBottom: 21,
    x: { domain: limits },
    marks: [Plot.axisX(ticksOf(limits), { tickFormat, tickSize: 0, tickPadding: 6, label: null })],
  });
}

/** Each point has its number in the list beside the plot. An arrow leads on from a cost that is a lower bound. */
export function costPlot(points: readonly CostPoint[]): Markup {
  const place = { x: (point: CostPoint) => point.cost, y: (point: CostPoint) => point.value ?? NaN };
  const most = Math.max(...points.map(place.x)) || 1;
  return draw({
    height: 240,
    marginLeft: 44,
    marginRight: 28,
    marginTop: 12,
    marginBottom: 28,
    x: { domain: [0, most * 1.15] },
    y: { domain: [0, 1] },
    marks: [
      Plot.gridY(ticksOf([0, 1]), GRID),
      Plot.axisY(ticksOf([0, 1]), { tickFormat: percent, tickSize: 0, label: null }),
      Plot.axisX({ ticks: 4, tickFormat: dollars, label: null }),
      Plot.ruleX(points, {
        x: place.x,
        y1: (point: Point) => point.interval?.[0],
        y2: (point: Point) => point.interval?.[1],
        ...BAR,
      }),
      Plot.dot(points, { ...place, ...DOT }),
      Plot.text(points, {
        ...place,
        text: (point: CostPoint, at: number) => `${at + 1}${point.isLowerBound ? ' →' : ''}`,
        dx: 9,
        textAnchor: 'start',
      }),
    ],
  });
}

/** A point that was not measured breaks the line, and is not drawn as zero. */
export function trendPlot(points: readonly Point[]): Markup {
  const x = (_: Point, at: number) => at;
  const y = (point: Point) => point.value ?? NaN;
  const stride = Math.ceil(points.length / MOST_TREND_TICKS);
  const places = points.map(x);
  const crowded = points.length > 20;
  return draw({
    height: 200,
    marginLeft: 44,
    marginTop: 12,
    marginBottom: 40,
    x: { domain: [-0.5, points.length - 0.5] },
    y: { domain: [0, 1] },
    marks: [
      Plot.gridY(ticksOf([0, 1]), GRID),
      Plot.axisY(ticksOf([0, 1]), { tickFormat: percent, tickSize: 0, label: null }),
      Plot.axisX(
        places.filter((at) => (points.length - 1 - at) % stride === 0),
        { tickFormat: (at: number) => oneLine(points[at]?.label ?? '').replace(' ', '\n'), label: null },
      ),
      Plot.ruleX(points, {
        x,
        y1: (point: Point) => point.interval?.[0],
        y2: (point: Point) => point.interval?.[1],
        ...BAR,
        ...(crowded && { strokeWidth: 3 }),
      }),
      Plot.line(points, { x, y, className: 'line' }),
      Plot.dot(points, { x, y, ...DOT, r: crowded ? 3 : 4.5 }),
      Plot.text(
        places.filter((at) => points[at]?.value === null),
        { x: Plot.identity, frameAnchor: 'middle', rotate: -90, text: () => 'not measured' },
      ),
    ],
  });
}
