// WebGPU on a software Vulkan driver: slow, but the same code as on a GPU.

import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { loadModel } from '../../src/model/folder.ts';
import { jsonLines, scratchFiles } from '../scratch-files.ts';
import { cli, relativeError, toyPairs, toyScratchOptions } from '../support.ts';

const at = scratchFiles();
const vulkan = {
  VK_DRIVER_FILES: resolve('.peers/vulkan/share/vulkan/icd.d/lvp_icd.x86_64.json'),
  LD_LIBRARY_PATH: resolve('.peers/vulkan/lib'),
};
const valid = at('valid.jsonl', jsonLines(toyPairs(8, 2)));
const data = ['--pairs', at('pairs.jsonl', jsonLines(toyPairs(128, 1))), '--valid', valid];
const scratch = toyScratchOptions(at);

async function succeed(args) {
  const { code, stdout, stderr } = await cli(args, '', vulkan);
  expect(code, stderr).toBe(0);
  return stdout;
}

it.each([
  ['all', () => scratch],
  ['adapters', () => ['--from', at('all-cpu'), '--adapters', '4']],
])('trains on WebGPU as on the CPU: %s', async (name, start) => {
  const trainOn = async (device) => {
    const out = at(`${name}-${device}`);
    await succeed([
      'train',
      ...data,
      ...start(),
      '--epochs',
      '3',
      '--precision',
      'fp32',
      '--device',
      device,
      '--out',
      out,
    ]);
    const { history } = JSON.parse(readFileSync(`${out}/training.json`, 'utf8'));
    const weights = Object.values((await loadModel(out)).weights).flatMap(({ data }) => [...data]);
    return { losses: history.map(({ validLoss }) => validLoss), weights };
  };
  const [cpu, gpu] = [await trainOn('cpu'), await trainOn('webgpu')];
  expect(cpu.losses.at(-1)).toBeLessThan(cpu.losses[0]);
  expect(gpu.losses).toEqual(cpu.losses.map((loss) => expect.closeTo(loss, 3)));
  expect(relativeError(gpu.weights, cpu.weights)).toBeLessThan(5e-3);
});

it('decodes on WebGPU as on the CPU', async () => {
  const script = `
    import { load } from 'otherwords';
    for (const device of ['cpu', 'webgpu']) {
      const model = await load({ device, precision: 'fp32' });
      const texts = ['Where can I rent a kayak?', 'The gate is locked.'];
      console.log(JSON.stringify([await model.generate(texts), await model.generate(texts, { strategy: 'beam', beams: 2, n: 2 })]));
      await model.dispose();
    }`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
    env: { ...process.env, ...vulkan },
  });
  const [cpu, gpu] = stdout.trim().split('\n');
  expect(cpu).toContain('kayak');
  expect(gpu).toBe(cpu);
});

it.each(['webgpu', 'cuda'])('says so when there is no %s device, and writes nothing', async (device) => {
  const noDriver = { VK_DRIVER_FILES: at('no-driver.json'), CUDA_VISIBLE_DEVICES: '' };
  const commands = [
    ['Good night.'],
    ['train', ...data, ...scratch, '--out', at('never')],
    ['evaluate', '--data', valid, '--model', '--metrics', 'bleu'],
  ];
  for (const command of commands) {
    const { code, stderr } = await cli([...command, '--device', device], '', noDriver);
    expect({ code, last: stderr.trim().split('\n').at(-1) }).toEqual({
      code: 2,
      last: expect.stringContaining(`The ${device} device is not available`),
    });
  }
  expect(existsSync(at('never'))).toBe(false);
});
