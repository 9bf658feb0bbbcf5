import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "browser",
  outputDir: "../test-results",
  workers: 1,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 1360, height: 860 },
    launchOptions: { executablePath: process.env.CAIRN_CHROMIUM },
  },
});
