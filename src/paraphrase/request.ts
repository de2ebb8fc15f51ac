import { type GuideRequest, lexOf } from '../text/guide.ts';
import type { TemplatePredictor } from '../text/template.ts';

let predictor: Promise<TemplatePredictor> | undefined;

/** Whether a text is what was asked for. Steering only makes that likely, and not every model can be steered. */
export async function requestCheck({
  syntax,
  words,
}: GuideRequest): Promise<(source: string, text: string) => boolean> {
  if (syntax) predictor ??= import('../text/template-file.ts').then((file) => file.loadTemplatePredictor());
  const templateOf = syntax && (await predictor);
  return (source, text) =>
    (!words || (lexOf(source, text) === 1) === (words === 'same')) &&
    (!templateOf || (templateOf(source) === templateOf(text)) === (syntax === 'same'));
}
