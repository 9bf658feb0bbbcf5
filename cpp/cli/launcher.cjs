#!/usr/bin/env node
// The program never returns to Node's event loop, where signals and timers are heard. So it runs in a worker, and this
// thread removes its drafts if it is interrupted, and prints its alarms.
const { rmSync, writeSync } = require("node:fs");
const { join } = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { MessageChannel, receiveMessageOnPort, Worker } = require("node:worker_threads");

/** A worker that is waiting for input cannot be ended, but it is not writing either. */
const MOST_WAIT_MS = 300;

const drafts = new Set();
let alarm;

function note({ kind, text, seconds }) {
  if (kind === "draft") return drafts.add(text);
  if (kind === "done") return drafts.delete(text);
  clearTimeout(alarm);
  if (seconds > 0) alarm = setTimeout(() => writeSync(1, text), 1000 * seconds).unref();
}

const { port1: news, port2 } = new MessageChannel();
news.on("message", note).unref();

function removeDrafts() {
  for (let next = receiveMessageOnPort(news); next; next = receiveMessageOnPort(news)) note(next.message);
  for (const path of drafts) rmSync(path, { force: true });
}

const program = new Worker(join(__dirname, "program.cjs"), {
  argv: process.argv.slice(2),
  execArgv: [],
  workerData: { launcher: port2 },
  transferList: [port2],
  // It uses the process's own descriptors. Were Node to open them as streams, a full pipe would fail a write.
  stdout: true,
  stderr: true,
  trackUnmanagedFds: false,
});
program.on("error", (error) => writeSync(2, `${error?.stack ?? error}\n`));
program.on("exit", (status) => {
  removeDrafts();
  process.exitCode = status;
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, async () => {
    await Promise.race([program.terminate(), sleep(MOST_WAIT_MS)]);
    removeDrafts();
    // Ending by the signal itself tells a shell to stop its script too.
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}
