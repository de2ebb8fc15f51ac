import { type GuideRequest, guideLabeller, lexOf } from '../text/guide.ts';
import type { TemplatePredictor } from '../text/template.ts';

/** Says how a text is not of the kind asked for. Steering only makes it likely, and not every model can be steered. */
export async function requestCheck(
  { syntax, words }: GuideRequest,
  templates: () => Promise<TemplatePredictor>,
): Promise<(source: string, text: string) => string | undefined> {
  const guideOf = syntax && guideLabeller(await templates());
  return (source, text) => {
    if (words && (lexOf(source, text) === 1) !== (words === 'same')) return 'Its words are not as asked.';
    if (guideOf && (guideOf(source, text)[1] === 1) !== (syntax === 'same')) return 'Its syntax is not as asked.';
    return undefined;
  };
}
