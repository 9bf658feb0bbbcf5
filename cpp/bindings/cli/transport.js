// An Emscripten library: the requests behind transport.cpp. The program never returns to Node's event loop, which fetch
// needs, so a thread of its own makes them.
addToLibrary({
  $transport: {},

  // That thread's whole program. It is passed as text, so it can use nothing outside itself.
  $fetchThread: () => {
    const { port, answered } = require("node:worker_threads").workerData;
    const OUTCOMES = ["complete", "unreachable", "silent", "cut_short", "too_long", "bad_redirect"];

    async function get({ address, range, most_bytes }, signal, head, pieces, onHeard) {
      const response = await fetch(address, { signal, headers: range ? { range: `bytes=${range}` } : {} });
      Object.assign(head, Object.fromEntries(response.headers), { status: response.status });
      if (!response.ok || (range && response.status !== 206)) return "complete";
      if (Number(response.headers.get("content-length")) > most_bytes) return "too_long";
      let bytes = 0;
      for await (const piece of response.body ?? []) {
        onHeard();
        bytes += piece.length;
        if (bytes > most_bytes) return "too_long";
        pieces.push(piece);
      }
      return "complete";
    }

    port.on("message", async (request) => {
      const stop = new AbortController();
      const silence = setTimeout(() => stop.abort(), 1000 * request.most_silence_s);
      const head = {};
      const pieces = [];
      let cause = "";
      const outcome = await get(request, stop.signal, head, pieces, () => silence.refresh()).catch((error) => {
        cause = error.cause?.message || error.cause?.code || error.message;
        if (stop.signal.aborted) return "silent";
        if (head.status) return "cut_short";
        return /redirect|scheme/.test(cause) ? "bad_redirect" : "unreachable";
      });
      clearTimeout(silence);
      // Drops a body that was not read.
      stop.abort();
      const body = await new Blob(outcome === "complete" ? pieces : []).arrayBuffer();
      Object.assign(head, { id: request.id, outcome: OUTCOMES.indexOf(outcome), cause, body_bytes: body.byteLength });
      port.postMessage({ head: new TextEncoder().encode(JSON.stringify(head)), body }, [body]);
      Atomics.add(answered, 0, 1);
      Atomics.notify(answered, 0);
    });
  },

  transport_send__deps: ["$transport", "$fetchThread", "$UTF8ToString"],
  transport_send__sig: "vp",
  transport_send: (request) => {
    if (!transport.thread) {
      const { MessageChannel, Worker } = require("node:worker_threads");
      const { port1, port2: port } = new MessageChannel();
      const answered = new Int32Array(new SharedArrayBuffer(4));
      // Streams of its own, as in threads.js.
      const options = {
        workerData: { port, answered },
        transferList: [port],
        execArgv: [],
        stdout: true,
        stderr: true,
      };
      const thread = new Worker(`(${fetchThread})()`, { ...options, eval: true });
      Object.assign(transport, { thread, port: port1, answered, taken: 0 });
    }
    transport.port.postMessage(JSON.parse(UTF8ToString(request)));
  },

  transport_wait__deps: ["$transport"],
  transport_wait__sig: "pi",
  transport_wait: (patienceMs) => {
    if (Atomics.wait(transport.answered, 0, transport.taken, patienceMs) === "timed-out") return 0;
    transport.response = require("node:worker_threads").receiveMessageOnPort(transport.port)?.message;
    if (transport.response) transport.taken++;
    return transport.response?.head.length ?? 0;
  },

  transport_take_head__sig: "vp",
  transport_take_head: (into) => HEAPU8.set(transport.response.head, into),

  transport_take_body__sig: "vp",
  transport_take_body: (into) => HEAPU8.set(new Uint8Array(transport.response.body), into),

  transport_close__deps: ["$transport"],
  transport_close: () => {
    transport.thread?.terminate();
    Object.assign(transport, { thread: undefined, response: undefined });
  },
});
