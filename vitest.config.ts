import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The default leaves a core free, so two cores would run one file at a time.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'unit',
          setupFiles: 'test/one-thread.ts',
          include: ['{src,experiments}/**/*.test.ts', 'test/*.test.ts'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'system',
          setupFiles: 'test/one-thread.ts',
          include: ['test/system/*.test.ts'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
