// A line chart against the step, as inline SVG. The page's style sheet colours it.

import { html } from 'hono/html';

export type Html = ReturnType<typeof html>;
export type Point = { step: number; value: number };

export interface Line {
  /** Also its class in the style sheet. */
  name: 'training' | 'validation';
  points: Point[];
}

const [width, height] = [420, 220];
const frame = { left: 44, right: 404, top: 18, bottom: 196 };
/** Beyond this, points are too close together to be marked one by one. */
const mostDots = 32;

/** About five round values, the first and last of which enclose the range. */
export function ticks(least: number, most: number, finest: number): number[] {
  const rough = Math.max((most - least) / 5, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
  const first = Math.floor(least / gap);
  const count = Math.max(Math.ceil(most / gap) - first, 1) + 1;
  return Array.from({ length: count }, (_, index) => Number(((first + index) * gap).toPrecision(12)));
}

/** `best` is the step to mark. */
export function chart(title: string, lines: readonly Line[], best: number): Html {
  const all = lines.flatMap(({ points }) => points);
  if (all.length === 0) return html``;
  const lastStep = Math.max(1, ...all.map(({ step }) => step));
  const values = all.map(({ value }) => value);
  const levels = ticks(Math.min(...values), Math.max(...values), 0.001);
  const [low, high] = [levels[0], levels[levels.length - 1]];
  const { left, right, top, bottom } = frame;
  const x = (step: number): string => (left + ((right - left) * step) / lastStep).toFixed(1);
  const y = (value: number): string => (bottom - ((bottom - top) * (value - low)) / (high - low)).toFixed(1);

  const drawn = ({ name, points }: Line): Html => html`<g class="${name}">
    <polyline points="${points.map(({ step, value }) => `${x(step)},${y(value)}`).join(' ')}"/>
    ${(points.length > mostDots ? [] : points).map(
      ({ step, value }) =>
        html`<circle cx="${x(step)}" cy="${y(value)}" r="2.5"><title>${name} ${value.toFixed(3)} at step ${step}</title></circle>`,
    )}</g>`;
  return html`<figure>
    <figcaption><b>${title} by step</b> ${lines.map(({ name }) => html`<span class="${name}">${name}</span> `)}</figcaption>
    <svg viewBox="0 0 ${width} ${height}" role="img" aria-label="${title} by step">
      ${levels.map(
        (level) => html`<path class="grid" d="M${left} ${y(level)}H${right}"/>
          <text x="${left - 8}" y="${y(level)}" dy="4" text-anchor="end">${level}</text>`,
      )}
      ${ticks(0, lastStep, 1)
        .filter((step) => step <= lastStep)
        .map((step) => html`<text x="${x(step)}" y="${bottom + 18}">${step}</text>`)}
      <path class="best" d="M${x(best)} ${top - 4}V${bottom}"/><text x="${x(best)}" y="${top - 8}">kept</text>
      ${lines.map(drawn)}
    </svg>
  </figure>`;
}
