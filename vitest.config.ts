import { defineConfig } from 'vitest/config';

const setupFiles = ['test/support/isolate.ts'];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'quick',
          sequence: { groupOrder: 1 },
          include: ['src/**/*.test.ts', 'test/quick/*.test.ts'],
          setupFiles,
          testTimeout: 30_000,
        },
      },
      {
        test: {
          name: 'lab',
          include: ['test/live/*.test.ts', 'test/editor/*.test.ts'],
          globalSetup: ['test/support/start-lab.ts'],
          setupFiles,
          // The files share one lab, and count the writes that reach its providers.
          fileParallelism: false,
          sequence: { groupOrder: 2 },
          testTimeout: 120_000,
          hookTimeout: 1_200_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
    ],
  },
});
