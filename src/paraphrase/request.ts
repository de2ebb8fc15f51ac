import { type GuideRequest, lexOf } from '../text/guide.ts';
import type { TemplatePredictor } from '../text/template.ts';

/** Whether a text is what was asked for. Steering only makes that likely, and not every model can be steered. */
export async function requestCheck(
  { syntax, words }: GuideRequest,
  templates: () => Promise<TemplatePredictor>,
): Promise<(source: string, text: string) => boolean> {
  const templateOf = syntax && (await templates());
  return (source, text) =>
    (!words || (lexOf(source, text) === 1) === (words === 'same')) &&
    (!templateOf || (templateOf(source) === templateOf(text)) === (syntax === 'same'));
}
