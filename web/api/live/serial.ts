import { CairnError } from "../errors.ts";
import type { FixSource, SerialPortLike } from "../live-types.ts";
import type { Connect, Link } from "./link.ts";
import { NmeaStream, type ReadNmea } from "./nmea-stream.ts";

const DEFAULT_BAUD_RATE = 9600;
/** The browser's own 255 bytes overflow whenever the page is busy. */
const BUFFER_BYTES = 65_536;
const UNPLUGGED = "The receiver was unplugged. Plug it in again, and if it does not come back, choose its port again.";
const WILL_NOT_OPEN =
  "The port would not open. Check that the receiver is plugged in, and that no other program or tab is using it.";

/** Those that are plugged in, and that the user has allowed. */
async function allowedPorts(): Promise<SerialPortLike[]> {
  const serial = (globalThis.navigator as { serial?: { getPorts(): Promise<SerialPortLike[]> } } | undefined)?.serial;
  return (await serial?.getPorts?.().catch(() => [])) ?? [];
}

function isSameModel(port: SerialPortLike, other: SerialPortLike): boolean {
  const [a, b] = [port.getInfo?.(), other.getInfo?.()];
  return a?.usbVendorId !== undefined && a.usbVendorId === b?.usbVendorId && a.usbProductId === b.usbProductId;
}

/** NMEA from a serial port, which it only reads. */
export async function serialSource(
  { port: chosen, baud_rate = DEFAULT_BAUD_RATE }: Extract<FixSource, { kind: "serial" }>,
  readNmea: ReadNmea,
): Promise<Connect> {
  if (typeof chosen?.open !== "function") {
    const message =
      "A serial source needs a port from navigator.serial.requestPort(). Without Web Serial, as in Safari, use another source.";
    throw new CairnError({ code: "bad_usage", message });
  }
  if (!Number.isInteger(baud_rate) || baud_rate <= 0) {
    const message = `baud_rate is ${baud_rate}; it must be a whole number above 0, such as 9600 or 115200.`;
    throw new CairnError({ code: "bad_setting", message, settings: ["baud_rate"] });
  }
  const garbage = `What comes from the port is not NMEA. The baud rate, ${baud_rate}, is probably wrong: try the receiver's own.`;
  const stream = new NmeaStream(readNmea, garbage);
  // Another device of the same model may be the base station's receiver, or a controller that opening would reset.
  const others = new Set((await allowedPorts()).filter((port) => port !== chosen));
  let port = chosen;

  /** A port that has been plugged in again is a new object. */
  const findPort = async () => {
    const ports = await allowedPorts();
    const [returned, ...more] = ports.filter((each) => !others.has(each) && isSameModel(port, each));
    return returned && more.length === 0 && !ports.includes(port) ? returned : port;
  };

  return async (link, signal) => {
    port = await findPort();
    try {
      await port.open({ baudRate: baud_rate, bufferSize: BUFFER_BYTES });
    } catch (error) {
      if (!["SecurityError", "NotAllowedError"].includes((error as Error).name)) return WILL_NOT_OPEN;
      const message = "Permission to use the serial port was refused. Choose the port again.";
      throw new CairnError({ code: "bad_usage", message });
    }
    link.opened("No new position has come from the receiver. Check its baud rate, and that it sends GGA or RMC.");
    try {
      await readUntilLost(port, stream, link, signal);
    } finally {
      // An unplugged port may refuse to close.
      await port.close().catch(() => {});
      await stream.end();
    }
    return UNPLUGGED;
  };
}

/** After a framing, parity or overrun error the port has a new stream, and after a fatal one, none. */
async function readUntilLost(port: SerialPortLike, stream: NmeaStream, link: Link, signal: AbortSignal): Promise<void> {
  for (let spent: unknown; port.readable && port.readable !== spent && !signal.aborted; ) {
    spent = port.readable;
    const reader = port.readable.getReader();
    const cancel = () => void reader.cancel().catch(() => {});
    signal.addEventListener("abort", cancel);
    try {
      for (;;) {
        const { done, value } = await reader.read();
        if (done) return;
        if (value) stream.add(value, link, signal);
      }
    } catch {
      if (port.readable) stream.skip(link);
    } finally {
      signal.removeEventListener("abort", cancel);
      reader.releaseLock();
    }
  }
}
