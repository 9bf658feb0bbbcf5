// An Emscripten library: the workers behind threads.cpp. The program never returns to Node's event loop, so it takes
// their messages by hand.
addToLibrary({
  $crew: { parts: [], hands: [] },
  $crew__deps: ["$crewWork"],
  $crew__postset: `if (require("node:worker_threads").workerData?.cairnCrew) {
    Object.assign(Module, { noInitialRun: true, onRuntimeInitialized: crewWork });
  }`,

  $crewWork__deps: ["$stackAlloc", "$stackRestore", "$stackSave", "$stringToUTF8OnStack"],
  $crewWork: () => {
    Object.assign(crew, require("node:worker_threads").workerData.cairnCrew);
    for (;;) {
      crew.part = Atomics.add(crew.claimed, 0, 1);
      if (crew.part >= crew.parts.length) return;
      const { path, task } = crew.parts[crew.part];
      const stack = stackSave();
      const address = stackAlloc(task.length);
      HEAPU8.set(task, address);
      _crew_decode(stringToUTF8OnStack(path), address);
      stackRestore(stack);
    }
  },

  crew_add_part__deps: ["$crew", "$UTF8ToString"],
  crew_add_part__sig: "vppp",
  crew_add_part: (path, task, size) => {
    crew.parts.push({ path: UTF8ToString(path), task: HEAPU8.slice(task, task + size) });
  },

  crew_start: (threads) => {
    const { MessageChannel, Worker } = require("node:worker_threads");
    const { parts } = crew;
    // A worker takes as long to start as a few parts take to decode.
    const count = Math.min(threads || Math.min(require("node:os").availableParallelism(), 8), parts.length / 4) - 1;
    const claimed = new Int32Array(new SharedArrayBuffer(4));
    crew.claimed = claimed;
    try {
      while (crew.hands.length + 1 <= count) {
        const { port1: results, port2: port } = new MessageChannel();
        const workerData = { cairnCrew: { parts, claimed, port } };
        // Streams of its own: were Node to open ours, a full pipe would fail a write and not make it wait.
        const options = { workerData, transferList: [port], execArgv: [], stdout: true, stderr: true };
        crew.hands.push({ results, worker: new Worker(__filename, options).on("error", () => {}) });
      }
    } catch {
      // Where threads are rationed or forbidden, those that did start will do.
    }
  },

  crew_claim: () => Atomics.add(crew.claimed, 0, 1),

  crew_poll: () => {
    const { receiveMessageOnPort } = require("node:worker_threads");
    for (const { results } of crew.hands) crew.arrival ??= receiveMessageOnPort(results)?.message;
    return crew.arrival?.bytes.length ?? 0;
  },

  crew_take__sig: "pp",
  crew_take: (into) => {
    const { part, bytes } = crew.arrival;
    crew.arrival = undefined;
    HEAPU8.set(bytes, into);
    return part;
  },

  crew_deliver__sig: "vpp",
  crew_deliver: (address, size) => {
    const bytes = HEAPU8.slice(address, address + size);
    crew.port.postMessage({ part: crew.part, bytes }, [bytes.buffer]);
  },

  crew_stop: () => {
    for (const { worker } of crew.hands) worker.terminate();
    Object.assign(crew, { parts: [], hands: [], arrival: undefined });
  },
});
