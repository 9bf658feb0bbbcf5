// A worker that runs native-tests/bench/decode.cpp in the browser. It gets ready at one message, and decodes at the next.
import createModule from "/wasm/bench-decode.mjs";

self.onmessage = async ({ data: file }) => {
  const program = await createModule({ print: (line) => postMessage(JSON.parse(line)) });
  program.FS.writeFile("survey.laz", new Uint8Array(await file.arrayBuffer()));
  self.onmessage = ({ data: share }) => program.callMain(["survey.laz", ...share.map(String)]);
  postMessage("ready");
};
