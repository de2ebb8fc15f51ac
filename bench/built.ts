// The built package, since a model's thread cannot run TypeScript.

const built = (path: string): Promise<unknown> => import(new URL(`../dist/${path}`, import.meta.url).href);

export const { load } = (await built('index.js')) as typeof import('../src/index.ts');
export const { augment } = (await built('augment/index.js')) as typeof import('../src/augment/index.ts');
