import { once } from "node:events";
import { WebSocketServer } from "ws";

/** As each version's rosbridge accepts them. */
const TYPES = { 1: ["sensor_msgs/NavSatFix"], 2: ["sensor_msgs/NavSatFix", "sensor_msgs/msg/NavSatFix"] };

/** A NavSatFix message. Without `deviation_m`, its covariance is unknown. */
export function navSatFix({ lat, lon, deviation_m, status = 0, stamp_s }, version = 2) {
  const [whole, nano] = [Math.floor(stamp_s), Math.floor((stamp_s % 1) * 1e9)];
  const variance = (deviation_m ?? 0) ** 2;
  return {
    header: { stamp: version === 1 ? { secs: whole, nsecs: nano } : { sec: whole, nanosec: nano }, frame_id: "gps" },
    status: { status, service: 1 },
    latitude: lat,
    longitude: lon,
    altitude: null,
    position_covariance: [variance, 0, 0, 0, variance, 0, 0, 0, 4 * variance],
    position_covariance_type: deviation_m === undefined ? 0 : 2,
  };
}

/** Stands in for rosbridge on loopback, with one topic. `received` is every message that clients have sent it. */
export async function rosbridge({ topic = "/fix", version = 2, port = 0 } = {}) {
  const server = new WebSocketServer({ host: "127.0.0.1", port, verifyClient: () => !bridge.refuses });
  const received = [];
  const subscribers = new Set();
  let lastStampMs = 0;
  server.on("connection", (socket) => {
    socket.on("error", () => {});
    socket.on("close", () => subscribers.delete(socket));
    socket.on("message", (data) => {
      const message = JSON.parse(data);
      received.push(message);
      if (message.op !== "subscribe" || message.topic !== topic) return;
      if (!TYPES[version].includes(message.type)) return;
      subscribers.add(socket);
      server.emit("subscriber");
    });
  });
  await once(server, "listening");

  const send = (text) => {
    for (const socket of subscribers) socket.send(text);
  };
  /** Breaks every connection, as a restart of rosbridge does. */
  const drop = () => {
    subscribers.clear();
    for (const socket of server.clients) socket.terminate();
  };
  const bridge = {
    /** Whether it turns new connections away. */
    refuses: false,
    url: `ws://127.0.0.1:${server.address().port}`,
    port: server.address().port,
    received,
    /** Resolves once a client is subscribed. What is published before then is lost. */
    async subscribed() {
      if (subscribers.size === 0) await once(server, "subscriber");
    },
    /** Resolves once every client has left, and so all that they sent is in `received`. */
    deserted: () =>
      Promise.all(Array.from(server.clients, (socket) => new Promise((left) => socket.on("close", left)))),
    /** `fix` is as for `navSatFix`, and is stamped with the present time by default. `changes` go into the message. */
    publish(fix, changes = {}) {
      lastStampMs = Math.max(Date.now(), lastStampMs + 1);
      const msg = { ...navSatFix({ stamp_s: lastStampMs / 1000, ...fix }, version), ...changes };
      send(JSON.stringify({ op: "publish", topic, msg }));
    },
    send,
    drop,
    /** Leaves the connections open but sends them nothing more, as when a radio drops out. */
    mute: () => subscribers.clear(),
    close() {
      drop();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  return bridge;
}
