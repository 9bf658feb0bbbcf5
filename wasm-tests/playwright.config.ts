import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "browser",
  outputDir: "../test-results",
  workers: 1,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    // Requests that pass through one cannot be blocked by a test.
    serviceWorkers: "block",
    viewport: { width: 1360, height: 860 },
    launchOptions: {
      executablePath: process.env.CAIRN_CHROMIUM,
      // No name resolves, even for a service worker. Without a GPU, WebGL is drawn in software.
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--enable-unsafe-swiftshader"],
    },
  },
});
