import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/browser/**", "test/python/**", "test/fixtures/**"],
    globalSetup: "test/support/global-setup.ts",
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Files share a worker, so that each simulator and SDK is loaded once.
    isolate: false,
    maxWorkers: 2,
  },
});
