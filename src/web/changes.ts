export interface Run {
  text: string;
  isChanged: boolean;
}

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

function wordsIn(text: string): { word: string; start: number; end: number }[] {
  return Array.from(segmenter.segment(text))
    .filter(({ isWordLike }) => isWordLike)
    .map(({ segment, index }) => ({
      word: segment.toLowerCase().replaceAll('’', "'"),
      start: index,
      end: index + segment.length,
    }));
}

/** Cuts `text` into runs. A changed word is one outside the longest sequence of words that it shares with `source`. */
export function changes(source: string, text: string): Run[] {
  const [before, after] = [wordsIn(source), wordsIn(text)];
  // shared[i][j] is the length of that sequence for after.slice(i) and before.slice(j).
  const shared = Array.from({ length: after.length + 1 }, () => new Uint16Array(before.length + 1));
  for (let i = after.length - 1; i >= 0; i--)
    for (let j = before.length - 1; j >= 0; j--)
      shared[i][j] =
        after[i].word === before[j].word ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);

  const runs: Run[] = [];
  let [j, position] = [0, 0];
  for (const [i, { word, start, end }] of after.entries()) {
    while (j < before.length && word !== before[j].word && shared[i][j + 1] > shared[i + 1][j]) j++;
    if (word === before[j]?.word) {
      j++;
      continue;
    }
    const gap = text.slice(position, start);
    if (runs.length > 0 && /^[ -]?$/.test(gap)) runs[runs.length - 1].text += text.slice(position, end);
    else runs.push({ text: gap, isChanged: false }, { text: text.slice(start, end), isChanged: true });
    position = end;
  }
  return [...runs, { text: text.slice(position), isChanged: false }].filter((run) => run.text !== '');
}
