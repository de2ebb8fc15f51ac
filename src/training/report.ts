// The page that a finished run leaves: one file, with no script. `html` escapes every value that is put into it.

import { html, raw } from 'hono/html';
import { chart, type Html, type Line, type Point } from './chart.ts';
import type { Corpus } from './corpus.ts';
import { bestOf, type StageName, type Validation } from './history.ts';
import { reportStyle } from './report-style.ts';
import type { Losses } from './run-folder.ts';
import { flatSettings } from './run-folder.ts';
import type { Sample } from './samples.ts';
import type { Settings } from './settings.ts';
import { trainingSummary } from './summary.ts';

export interface Report {
  settings: Settings;
  corpus: Corpus;
  history: readonly Validation[];
  losses: Losses;
  before: readonly Sample[];
  after: readonly Sample[];
  /** What limits the verdict. */
  caveat?: string;
}

const stages: Record<StageName, [title: string, note: string]> = {
  pairs: ['Pairs', 'Training has dropout and validation does not, so the training loss may be the higher.'],
  prior: ['Language model', 'A model of the raw text, which guides the next stage and is then removed.'],
  semi: [
    'Raw text',
    'The training loss adds terms for the raw text. The model is chosen by i-BLEU, which counts copying against it.',
  ],
  guide: ['Steering', 'Validation is without a guide, so the last model is kept whatever its loss.'],
  adversarial: ['Adversarial', 'The training loss adds the adversarial terms. The last model is kept.'],
};

const columns = [
  ['trainLoss', 'Training loss', 3],
  ['validLoss', 'Validation loss', 3],
  ['iBleu', 'i-BLEU', 2],
  ['bleu', 'BLEU', 1],
  ['selfBleu', 'Self-BLEU', 1],
] as const;

const mostPoints = 150;

/** The means of equal runs of steps, so that a long stage draws no more than a short one. */
function curveOf(losses: readonly number[]): Point[] {
  const span = Math.ceil(losses.length / mostPoints);
  const points: Point[] = [];
  for (let start = 0; start < losses.length; start += span) {
    const run = losses.slice(start, start + span);
    points.push({ step: start + run.length, value: run.reduce((sum, loss) => sum + loss, 0) / run.length });
  }
  return points;
}

function stageSection(stage: StageName, { history, losses }: Report): Html {
  const rows = history.filter((row) => row.stage === stage);
  const best = bestOf(history, stage);
  const validation = (key: 'validLoss' | 'iBleu'): Line => ({
    name: 'validation',
    points: rows.map((row) => ({ step: row.step, value: row[key] as number })),
  });
  const training: Line = { name: 'training', points: curveOf(losses[stage] ?? []) };
  const hasOtherTerms = stage === 'semi' || stage === 'adversarial';
  const lossCharts = hasOtherTerms ? [[training], [validation('validLoss')]] : [[training, validation('validLoss')]];
  const charts = lossCharts.map((lines) => chart('Loss', lines, best.step));
  if (best.iBleu !== undefined) charts.push(chart('i-BLEU', [validation('iBleu')], best.step));
  const shown = columns.filter(([key]) => rows.some((row) => row[key] !== undefined));
  const tableRow = (row: Validation): Html => html`<tr class="${row === best ? 'kept' : ''}">
    <td>${row === best && 'kept: '}${row.step}</td>
    ${shown.map(([key, , digits]) => html`<td>${row[key]?.toFixed(digits) ?? '–'}</td>`)}</tr>`;
  const [title, note] = stages[stage];
  return html`<h2>${title}</h2>
    <p>${rows.length > 1 ? note : 'This stage took no steps.'}</p>
    <div class="stage">
      ${rows.length > 1 && charts}
      <div class="scores" tabindex="0"><table>
        <tr><th>Step</th>${shown.map(([, heading]) => html`<th>${heading}</th>`)}</tr>
        ${rows.map(tableRow)}
      </table></div>
    </div>`;
}

function samplesSection({ before, after, settings }: Report): Html {
  const cell = ({ outputs }: Sample): Html =>
    html`<td>${outputs.length > 0 ? outputs.map((text) => html`<p>${text}</p>`) : html`<p class="aside">Only copies</p>`}</td>`;
  return html`<h2>Before and after</h2>
    <p>Validation sentences, and each model's likeliest outputs that are not copies. They have not been through the checks
      that <code>paraphrase</code> applies.${settings.width && ' This run started from random weights.'}</p>
    <table class="samples">
      <tr><th>Source <span class="aside">and reference</span></th><th>Before</th><th>After</th></tr>
      ${after.map(
        (sample, row) => html`<tr>
          <td><p>${sample.source}</p><p class="aside">${sample.reference}</p></td>${cell(before[row])}${cell(sample)}</tr>`,
      )}
    </table>`;
}

export async function reportPage(report: Report): Promise<string> {
  const { history, corpus, settings, caveat } = report;
  const facts = Object.entries({
    'training pairs': corpus.train.length,
    'validation pairs': corpus.valid.length,
    'raw texts': corpus.raw.length,
    ...flatSettings(settings),
  }).filter(([, value]) => value !== undefined);
  const page = await html`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Training report</title>
    <style>${raw(reportStyle)}</style>
  </head>
  <body>
    <h1>Training report</h1>
    <p class="verdict">${trainingSummary(history, 'This folder')}</p>
    ${caveat && html`<p>${caveat}</p>`}
    ${[...new Set(history.map(({ stage }) => stage))].map((stage) => stageSection(stage, report))}
    ${samplesSection(report)}
    <h2>Data and settings</h2>
    <dl>${facts.map(([name, value]) => html`<div><dt>${name}</dt><dd>${String(value)}</dd></div>`)}</dl>
  </body>
</html>
`;
  return page.toString();
}
