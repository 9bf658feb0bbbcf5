// An Emscripten library: the workers behind threads.cpp. The program never returns to Node's event loop, so it takes
// their messages by hand.
addToLibrary({
  $pool: { workers: [], ports: [], writing: [], reading: [] },
  $pool__deps: ["$poolWork"],
  $pool__postset: `if (require("node:worker_threads").workerData?.cairnPool) {
    Object.assign(Module, { noInitialRun: true, onRuntimeInitialized: poolWork });
  }`,

  $poolWork: () => {
    const port = require("node:worker_threads").workerData.cairnPool;
    pool.ports = [port];
    port.on("message", ({ part, strings }) => {
      pool.reading = strings;
      _pool_decode(part);
    });
  },

  pool_start__deps: ["$pool"],
  pool_start__sig: "pip",
  pool_start: (threads, parts) => {
    const { MessageChannel, Worker } = require("node:worker_threads");
    // A worker takes as long to start as a few parts take to decode.
    const count = Math.min(threads || Math.min(require("node:os").availableParallelism(), 8), parts / 4) - 1;
    try {
      while (pool.workers.length + 1 <= count) {
        const { port1, port2: cairnPool } = new MessageChannel();
        // Streams of its own: were Node to open ours, a full pipe would fail a write and not make it wait.
        const streams = { stdout: true, stderr: true };
        const options = { workerData: { cairnPool }, transferList: [cairnPool], execArgv: [], ...streams };
        pool.workers.push(new Worker(__filename, options).on("error", () => {}));
        pool.ports.push(port1);
      }
    } catch {
      // Where threads are rationed or forbidden, those that did start will do.
    }
    return pool.workers.length;
  },

  pool_stop: () => {
    for (const worker of pool.workers) worker.terminate();
    Object.assign(pool, { workers: [], ports: [], reading: [] });
  },

  pool_write__sig: "vpp",
  pool_write: (address, size) => {
    pool.writing.push(HEAPU8.slice(address, address + size));
  },

  pool_send__sig: "vpp",
  pool_send: (worker, part) => {
    const strings = pool.writing.splice(0);
    pool.ports[worker].postMessage(
      { part, strings },
      strings.map(({ buffer }) => buffer),
    );
  },

  pool_receive__sig: "ip",
  pool_receive: (worker) => {
    const message = require("node:worker_threads").receiveMessageOnPort(pool.ports[worker])?.message;
    pool.reading = message?.strings ?? [];
    return message?.part ?? -1;
  },

  pool_peek: () => pool.reading[0]?.length ?? -1,

  pool_read__sig: "vp",
  pool_read: (into) => HEAPU8.set(pool.reading.shift(), into),
});
