import { createRequire } from 'node:module';

/** The path of a file in one of our optional peer dependencies, or undefined where that package is not installed. */
export function installedFile(specifier: string): string | undefined {
  try {
    return createRequire(import.meta.url).resolve(specifier);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}
