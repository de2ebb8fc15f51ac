// Retakes docs/page.png with the embedded model: npx tsx bench/serve/screenshot.ts [TEXT [PHRASE_TO_KEEP]]
// It needs a build, and Debian's chromium, fonts-inter and fonts-sil-charis.

import { chromium } from 'playwright-core';
import { withServer } from './start.ts';

const [text, keep] = process.argv[2] ? process.argv.slice(2) : ['I want to cancel my gold plan.', 'gold plan'];

await withServer(['--threads', '1'], async (url) => {
  await using browser = await chromium.launch({ executablePath: '/usr/bin/chromium' });
  const page = await browser.newPage({ viewport: { width: 880, height: 400 }, deviceScaleFactor: 1.5 });
  await page.goto(url);
  await page.getByLabel('Text to paraphrase').fill(text);
  await page.getByLabel('How many').fill('3');
  await page.getByLabel('Phrases to keep').fill(keep ?? '');
  await page.getByRole('button', { name: 'Paraphrase', exact: true }).click();
  await page.locator('#paraphrases li').first().waitFor();
  await page.mouse.move(0, 0);
  const { y, height } = (await page.locator('#results').boundingBox()) as { y: number; height: number };
  const top = await page.evaluate(() => scrollY);
  const clip = { x: 0, y: 0, width: 880, height: top + y + height + 32 };
  await page.screenshot({ path: 'docs/page.png', fullPage: true, clip, animations: 'disabled' });
});
