// All that uses roslib. It is loaded only when it is needed.
import { AbstractTransport, Ros, type RosbridgeMessage, Topic } from "roslib";
import type { NavSatFix } from "./nav-sat-fix.ts";

/** The rosbridge of ROS 1 takes only this spelling, and that of ROS 2 takes it too. */
const MESSAGE_TYPE = "sensor_msgs/NavSatFix";
/** Spares the radio link where a filter publishes at 50 Hz. */
const THROTTLE_MS = 100;

/** Lets out subscriptions, and nothing else. roslib's own transports cannot drop a dead socket. */
class ListeningTransport extends AbstractTransport {
  constructor(private readonly socket: WebSocket & { terminate?(): void }) {
    super();
    socket.onopen = (event) => this.emit("open", event);
    socket.onclose = (event) => this.emit("close", event);
    socket.onerror = (event) => this.emit("close", event);
    socket.onmessage = ({ data }) => this.handleRawMessage(data);
  }

  send(message: RosbridgeMessage): void {
    if (message.op === "subscribe") this.socket.send(JSON.stringify(message));
  }

  /** In Node, a polite close would wait half a minute for a peer that has gone. */
  close(): void {
    this.removeAllListeners();
    if (this.socket.terminate) this.socket.terminate();
    else this.socket.close();
  }

  isConnecting = () => this.socket.readyState === this.socket.CONNECTING;
  isOpen = () => this.socket.readyState === this.socket.OPEN;
  isClosing = () => this.socket.readyState === this.socket.CLOSING;
  isClosed = () => this.socket.readyState === this.socket.CLOSED;
}

export interface Subscriber {
  onOpen(): void;
  onMessage(message: NavSatFix): void;
  onRefusal(reason: string): void;
  onClose(): void;
}

/** Over a socket that is still connecting. Returns the function that closes it, after which nothing more is heard. */
export function subscribe(socket: WebSocket, name: string, subscriber: Subscriber): () => void {
  const transport = new ListeningTransport(socket);
  const ros = new Ros({ url: socket.url, transportFactory: async () => transport });
  ros.on("connection", subscriber.onOpen);
  ros.on("close", subscriber.onClose);
  const topic = new Topic<NavSatFix>({
    ros,
    name,
    messageType: MESSAGE_TYPE,
    throttle_rate: THROTTLE_MS,
    reconnect_on_close: false,
  });
  topic.subscribe(subscriber.onMessage);
  ros.on(`status:${topic.subscribeId}`, (status: object) => {
    if ("level" in status && status.level === "error" && "msg" in status) subscriber.onRefusal(String(status.msg));
  });
  return () => transport.close();
}
