// An Emscripten library: the workers behind threads.cpp. The program never returns to Node's event loop, so it takes
// their messages by hand.
addToLibrary({
  $pool: { parts: [], workers: [] },
  $pool__deps: ["$poolWork"],
  $pool__postset: `if (require("node:worker_threads").workerData?.cairnPool) {
    Object.assign(Module, { noInitialRun: true, onRuntimeInitialized: poolWork });
  }`,

  $poolWork__deps: ["$stackAlloc", "$stackRestore", "$stackSave", "$stringToUTF8OnStack"],
  $poolWork: () => {
    Object.assign(pool, require("node:worker_threads").workerData.cairnPool);
    for (;;) {
      pool.part = Atomics.add(pool.claimed, 0, 1);
      if (pool.part >= pool.parts.length) return;
      const { path, task } = pool.parts[pool.part];
      const stack = stackSave();
      const address = stackAlloc(task.length);
      HEAPU8.set(task, address);
      _pool_decode(stringToUTF8OnStack(path), address);
      stackRestore(stack);
    }
  },

  pool_add_part__deps: ["$pool", "$UTF8ToString"],
  pool_add_part__sig: "vppp",
  pool_add_part: (path, task, size) => {
    pool.parts.push({ path: UTF8ToString(path), task: HEAPU8.slice(task, task + size) });
  },

  pool_start: (threads) => {
    const { MessageChannel, Worker } = require("node:worker_threads");
    const { parts } = pool;
    // A worker takes as long to start as a few parts take to decode.
    const count = Math.min(threads || Math.min(require("node:os").availableParallelism(), 8), parts.length / 4) - 1;
    const claimed = new Int32Array(new SharedArrayBuffer(4));
    pool.claimed = claimed;
    try {
      while (pool.workers.length + 1 <= count) {
        const { port1: results, port2: port } = new MessageChannel();
        const workerData = { cairnPool: { parts, claimed, port } };
        // Streams of its own: were Node to open ours, a full pipe would fail a write and not make it wait.
        const options = { workerData, transferList: [port], execArgv: [], stdout: true, stderr: true };
        pool.workers.push({ results, worker: new Worker(__filename, options).on("error", () => {}) });
      }
    } catch {
      // Where threads are rationed or forbidden, those that did start will do.
    }
  },

  pool_claim: () => Atomics.add(pool.claimed, 0, 1),

  pool_poll: () => {
    const { receiveMessageOnPort } = require("node:worker_threads");
    for (const { results } of pool.workers) pool.arrival ??= receiveMessageOnPort(results)?.message;
    return pool.arrival?.bytes.length ?? 0;
  },

  pool_take__sig: "pp",
  pool_take: (into) => {
    const { part, bytes } = pool.arrival;
    pool.arrival = undefined;
    HEAPU8.set(bytes, into);
    return part;
  },

  pool_deliver__sig: "vpp",
  pool_deliver: (address, size) => {
    const bytes = HEAPU8.slice(address, address + size);
    pool.port.postMessage({ part: pool.part, bytes }, [bytes.buffer]);
  },

  pool_stop: () => {
    for (const { worker } of pool.workers) worker.terminate();
    Object.assign(pool, { parts: [], workers: [], arrival: undefined });
  },
});
