// The sources of a live position, against stand-ins. The clock moves only when a test moves it.
import { execFile } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { promisify } from "node:util";
import { afterAll, afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Planner } from "../../dist/lib/cairn.js";
import { ROOT } from "../support/files.ts";
import { FakePort, gga, ggaWithoutFix, gst, rmc, sentence } from "../support/nmea.ts";
import { rosbridge } from "../support/rosbridge.ts";

const NOW_S = 1_780_000_000;
/** A place that tells which fix it is. */
const place = (number) => ({ lat: 38.4 + number / 1000, lon: -110.8 });
const near = ({ lat, lon }) => ({ lat: expect.closeTo(lat, 8), lon: expect.closeTo(lon, 8) });
const pass = (seconds) => vi.advanceTimersByTimeAsync(1000 * seconds);

const planner = new Planner();
afterAll(() => planner.close());
beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"], now: 1000 * NOW_S }));
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** Listens until the test ends. `fix` and `status` each wait for the next of their kind. */
function listenTo(source, options = {}) {
  const controller = new AbortController();
  const arrivals = new EventEmitter();
  const heard = { fix: [], status: [] };
  const keep = (kind) => (value) => arrivals.emit(kind, heard[kind].push(value));
  const call = { signal: controller.signal, onFix: keep("fix"), onStatus: keep("status"), ...options };
  const ended = planner.listen(source, call);
  const next = (kind) => async () => {
    if (heard[kind].length === 0) await Promise.race([once(arrivals, kind), ended]);
    return heard[kind].shift();
  };
  const stop = () => {
    controller.abort();
    return ended;
  };
  onTestFinished(() => stop().catch(() => {}));
  return { fix: next("fix"), status: next("status"), unread: heard, ended, stop };
}

async function expectStates(listener, ...states) {
  let status;
  for (const state of states) {
    status = await listener.status();
    expect(status?.state).toBe(state);
  }
  return status.message;
}

describe("rosbridge", () => {
  async function connect(bridgeOptions = {}, source = {}, options = {}) {
    const bridge = await rosbridge(bridgeOptions);
    onTestFinished(bridge.close);
    const listener = listenTo({ kind: "rosbridge", url: bridge.url, ...source }, options);
    await bridge.subscribed();
    return { bridge, listener };
  }

  test.for([1, 2])("of ROS %i gives fixes with their accuracy, and is sent only a subscription", async (version) => {
    const { bridge, listener } = await connect({ version, topic: "/gps/fix" }, { topic: "gps/fix" });
    bridge.publish({ ...place(1), deviation_m: 2 });
    expect(await listener.fix()).toEqual({ ...place(1), time_s: NOW_S, accuracy_m: expect.closeTo(4.895, 3) });
    await expectStates(listener, "connecting", "live");

    // The long axis is 3 m, whichever way it points.
    bridge.publish(place(2), { position_covariance: [5, 4, 0, 4, 5, 0, 0, 0, 99], position_covariance_type: 3 });
    expect((await listener.fix()).accuracy_m).toBeCloseTo(7.343, 3);
    for (const unknown of [{ position_covariance_type: 0 }, { position_covariance: Array(9).fill(null) }]) {
      bridge.publish({ ...place(3), deviation_m: 2 }, unknown);
      expect((await listener.fix()).accuracy_m).toBeNull();
    }
    await listener.stop();
    await bridge.deserted();
    expect(bridge.received).toMatchObject([{ op: "subscribe", topic: "/gps/fix" }]);
  });

  test("passes on nothing that is not a new position", async () => {
    const { bridge, listener } = await connect();
    bridge.publish({ ...place(1), stamp_s: 50 });
    bridge.publish({ ...place(2), stamp_s: 50 });
    bridge.publish({ ...place(3), status: -1 });
    for (const lat of [null, 91, "38.4"]) bridge.publish({ lat, lon: -110.8 });
    bridge.publish({ lat: 0, lon: 0 });
    for (const text of ["{", "[]", '{"op":"publish","topic":"/fix","msg":null}']) bridge.send(text);
    // A publisher that stamps nothing repeats nothing.
    for (const number of [4, 5]) bridge.publish({ ...place(number), stamp_s: 0 });
    for (const number of [1, 4, 5]) expect(await listener.fix()).toMatchObject(place(number));
    await expectStates(listener, "connecting", "live", "no_fix", "live");
  });

  test("is stale after three silent seconds, and a socket that has died unheard is replaced", async () => {
    const { bridge, listener } = await connect();
    bridge.publish({ ...place(1), stamp_s: 50 });
    await expectStates(listener, "connecting", "live");
    bridge.mute();
    await pass(2.9);
    expect(listener.unread.status).toEqual([]);
    await pass(0.1);
    await expectStates(listener, "stale");
    await pass(6);
    await expectStates(listener, "reconnecting");
    await pass(0.25);
    await bridge.subscribed();
    // A latched topic says its last again.
    bridge.publish({ ...place(1), stamp_s: 50 });
    bridge.publish({ ...place(2), stamp_s: 51 });
    await expectStates(listener, "live");
    expect(listener.unread.fix).toMatchObject([place(1), place(2)]);
    expect(bridge.received.map(({ op }) => op)).toEqual(["subscribe", "subscribe"]);
  });

  test("a fix that was held up on the way is stale, whatever the rover's clock says", async () => {
    const { bridge, listener } = await connect();
    bridge.publish({ ...place(1), stamp_s: 50 });
    await listener.fix();
    await pass(6);
    bridge.publish({ ...place(2), stamp_s: 51 });
    expect((await listener.fix()).time_s).toBe(NOW_S + 1);
    expect(await expectStates(listener, "connecting", "live", "stale", "stale")).toMatch(/late/);
    bridge.publish({ ...place(3), stamp_s: 56 });
    await expectStates(listener, "live");
  });

  test("is found again after a restart", async () => {
    const { bridge, listener } = await connect();
    bridge.drop();
    expect(await expectStates(listener, "connecting", "reconnecting")).toMatch(/was lost/);
    await pass(0.25);
    await bridge.subscribed();
    bridge.publish(place(1));
    await expectStates(listener, "live");
  });

  test("that refuses connections, or the subscription, is named as the cause", async () => {
    const { bridge, listener } = await connect();
    bridge.refuses = true;
    bridge.send(JSON.stringify({ op: "status", id: bridge.received[0].id, level: "error", msg: "wrong type" }));
    expect(await expectStates(listener, "connecting", "reconnecting")).toMatch(/refused to give \/fix: wrong type/);
    await pass(0.25);
    expect(await expectStates(listener, "reconnecting")).toContain(`no answer from 127.0.0.1:${bridge.port}`);
  });

  test("a silent topic is named", async () => {
    const { listener } = await connect();
    await pass(3);
    expect(await expectStates(listener, "connecting", "no_fix")).toMatch(/on \/fix\./);
  });

  test("what a callback throws ends the listening, and so does closing the planner", async () => {
    const { bridge, listener } = await connect({}, {}, { onFix: () => expect.unreachable("My own fault") });
    bridge.publish(place(1));
    await expect(listener.ended).rejects.toThrow("My own fault");
    await bridge.deserted();

    const second = await connect();
    planner.close();
    await expect(second.listener.ended).resolves.toBeUndefined();
    await second.bridge.deserted();
  });

  test("works in plain Node, which then exits", async () => {
    const bridge = await rosbridge();
    onTestFinished(bridge.close);
    const script = `
      import { Planner } from "cairn-planner";
      const stop = new AbortController();
      const onFix = ({ lat }) => (console.log(lat), stop.abort());
      await new Planner().listen({ kind: "rosbridge", url: "${bridge.url}" }, { signal: stop.signal, onFix });`;
    const ended = promisify(execFile)(process.execPath, ["--input-type=module", "--eval", script], { cwd: ROOT });
    await Promise.race([bridge.subscribed(), ended]);
    bridge.publish({ lat: 38.5, lon: -110.8 });
    expect(await ended).toEqual({ stdout: "38.5\n", stderr: "" });
  });
});

describe("A serial receiver", () => {
  const at = (number, time_s = 43_200 + number) => ({ ...place(number), time_s });
  async function connect(source = {}, port = new FakePort()) {
    const listener = listenTo({ kind: "serial", port, ...source });
    await port.opened();
    return { port, listener };
  }

  test("gives each time of day once, however its bytes are cut, and its port is closed after", async () => {
    const { port, listener } = await connect({ baud_rate: 38_400 });
    const satellites = sentence("GPGSV,3,1,11,10,63,137,17").repeat(60);
    const binary = Buffer.from([0xb5, 0x62, 0x24, 0xff, 0x00]);
    // They run past midnight.
    const seconds = [at(1, 86_398), at(2, 86_399), at(3, 0), at(4, 1)].flatMap((fix) => [
      binary,
      Buffer.from(rmc(fix) + gga(fix) + gst(fix.time_s, 0.02) + satellites),
    ]);
    const bytes = Buffer.concat([Buffer.from("48.1,W,1*00\r\n"), ...seconds]);
    for (let start = 0; start < bytes.length; start += 37) port.say(bytes.subarray(start, start + 37));
    expect(await listener.fix()).toMatchObject({ ...near(place(1)), time_s: NOW_S });
    for (const number of [2, 3, 4]) {
      expect(await listener.fix()).toEqual({
        ...near(place(number)),
        time_s: NOW_S,
        accuracy_m: expect.closeTo(0.05, 1),
      });
    }
    port.say(ggaWithoutFix(2));
    await expectStates(listener, "connecting", "live", "no_fix");
    expect(listener.unread.fix).toEqual([]);
    await listener.stop();
    expect(port).toMatchObject({ isOpen: false, opens: [{ baudRate: 38_400 }] });
  });

  test("outlasts a bad checksum and a framing error, and is stale when it only repeats itself", async () => {
    const { port, listener } = await connect();
    port.say(gga(at(1)) + gga(at(2)).replace("3824", "3924") + gga(at(3)).slice(0, 30));
    expect(await listener.fix()).toMatchObject(near(place(1)));
    port.garble();
    port.say(gga(at(3)).slice(30) + gga(at(4)));
    expect(await listener.fix()).toMatchObject(near(place(4)));
    await pass(2);
    port.say(gga(at(4)));
    await pass(1);
    await expectStates(listener, "connecting", "live", "stale");
    port.say(gga(at(5)));
    expect(await listener.fix()).toMatchObject(near(place(5)));
    expect(port.opens).toHaveLength(1);
  });

  test("never gives a position that its GGA has denied, though the RMC calls it valid", async () => {
    const { port, listener } = await connect();
    // Enough for the oldest lines to be forgotten, one by one.
    for (let second = 1; second <= 40; second++) {
      port.say(ggaWithoutFix(second));
      port.say(rmc(at(1, second)));
    }
    port.say(gga(at(2, 41)));
    expect(await listener.fix()).toMatchObject(near(place(2)));
  });

  test("that gives only garbage, or only framing errors, has the wrong baud rate", async () => {
    const garbage = await connect({ baud_rate: 4800 });
    garbage.port.say(Uint8Array.from({ length: 300 }, (_, index) => index * 73));
    expect(await expectStates(garbage.listener, "connecting", "no_fix")).toMatch(/baud rate, 4800, is probably wrong/);

    const { port, listener } = await connect();
    for (const _ of [1, 2, 3, 4]) await pass(0).then(() => port.garble());
    expect(await expectStates(listener, "connecting", "no_fix")).toMatch(/baud rate, 9600/);
  });

  test("is found when it is plugged in again, and no other port is opened", async () => {
    const [first, twin, stranger, returned] = [undefined, undefined, { usbVendorId: 1 }, undefined].map(
      (info) => new FakePort(info),
    );
    let ports = [twin, first];
    vi.stubGlobal("navigator", { serial: { getPorts: async () => ports } });
    const { listener } = await connect({}, first);
    ports = [twin, stranger];
    first.unplug();
    expect(await expectStates(listener, "connecting", "reconnecting")).toMatch(/unplugged/);
    // The waits double, from a quarter of a second up to four.
    await pass(0.25 + 0.5 + 1 + 2 + 4 + 4);
    expect(first.opens).toHaveLength(1 + 6);

    ports = [twin, stranger, returned];
    await pass(4);
    returned.say(gga(at(1)));
    expect(await listener.fix()).toMatchObject(near(place(1)));
    expect([twin.opens, stranger.opens]).toEqual([[], []]);
  });

  test("that is in use is waited for, and one that is forbidden is an error", async () => {
    const port = Object.assign(new FakePort(), { refusal: "NetworkError" });
    const listener = listenTo({ kind: "serial", port });
    expect(await expectStates(listener, "connecting", "reconnecting")).toMatch(/other program/);
    port.refusal = "SecurityError";
    await Promise.all([expect(listener.ended).rejects.toThrow(/Permission .* refused/), pass(0.25)]);
  });
});

describe("The device's location", () => {
  async function connect() {
    const geolocation = { watchPosition: vi.fn(() => 7), clearWatch: vi.fn() };
    vi.stubGlobal("navigator", { geolocation });
    const listener = listenTo({ kind: "device" });
    await expectStates(listener, "connecting");
    const [[onPosition, fail, options]] = geolocation.watchPosition.mock.calls;
    const report = ({ lat, lon }, ageS) =>
      onPosition({ coords: { latitude: lat, longitude: lon, accuracy: 4 }, timestamp: Date.now() - 1000 * ageS });
    return { geolocation, listener, report, fail, options };
  }

  test("is asked for fresh and exact, and goes stale ten seconds after it was taken", async () => {
    const { geolocation, listener, report, fail, options } = await connect();
    expect(options).toEqual({ enableHighAccuracy: true, maximumAge: 0 });
    report(place(1), 600);
    fail({ code: 2 });
    report(place(2), 4);
    await pass(5.9);
    await expectStates(listener, "stale", "no_fix", "live");
    expect(listener.unread).toEqual({ fix: [{ ...place(2), time_s: NOW_S - 4, accuracy_m: 4 }], status: [] });
    await pass(0.1);
    await expectStates(listener, "stale");
    await listener.stop();
    expect(geolocation.clearWatch.mock.calls).toEqual([[7]]);
    expect(vi.getTimerCount()).toBe(0);
  });

  test("that is refused is an error, which says what to do", async () => {
    const { geolocation, listener, fail } = await connect();
    fail({ code: 1 });
    await expect(listener.ended).rejects.toThrow(/Allow it in this site's settings/);
    expect(geolocation.clearWatch).toHaveBeenCalled();
  });
});

describe("What no retry would mend is refused", () => {
  // Each call is already aborted, so that a source which was wrongly accepted would not be connected to.
  const refusalOf = (source, options) =>
    planner.listen(source, { signal: AbortSignal.abort(), onFix: () => {}, ...options }).catch((error) => error);
  const ros = (url, topic) => ({ kind: "rosbridge", url, topic });

  test.for([
    [undefined, "bad_usage", /kind must be/],
    [{ kind: "gpsd" }, "bad_usage", /kind must be/],
    [{ kind: "device" }, "bad_usage", /no location here/],
    [{ kind: "serial" }, "bad_usage", /requestPort/],
    [{ kind: "serial", port: { open() {} }, baudRate: 4800 }, "bad_usage", /baud_rate, not baudRate/],
    [{ kind: "serial", port: { open() {} }, baud_rate: 0 }, "bad_setting", /baud_rate is 0/],
    [ros("http://127.0.0.1"), "bad_setting", /like ws:/],
    [ros("localhost:9090"), "bad_setting", /like ws:/],
    [ros(undefined), "bad_setting", /like ws:/],
    [ros("ws://127.0.0.1", "my fix"), "bad_setting", /name of a topic/],
  ])("%j", async ([source, code, message]) => {
    expect(await refusalOf(source)).toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test("bad options", async () => {
    for (const [options, message] of [
      [{ onFix: undefined }, /needs an onFix/],
      [{ stale_after_s: Number.NaN }, /stale_after_s is NaN/],
      [{ staleAfter: 5 }, /stale_after_s, not staleAfter/],
    ]) {
      expect((await refusalOf(ros("ws://127.0.0.1"), options)).message).toMatch(message);
    }
  });

  test("ws: from an https page, unless it is to this machine; and the location, on an insecure page", async () => {
    vi.stubGlobal("location", { protocol: "https:" });
    expect((await refusalOf(ros("ws://rover.invalid:9090"))).message).toMatch(/https page may not open.*wss:/);
    for (const url of ["ws://localhost:9090", "ws://127.0.0.1:9090", "wss://rover.invalid"])
      expect(await refusalOf(ros(url))).toBeUndefined();
    vi.stubGlobal("isSecureContext", false);
    expect((await refusalOf({ kind: "device" })).message).toMatch(/only to a secure page/);
  });
});
