// What a GNSS receiver says, and a stand-in for the serial port that it says it on.

export function sentence(...fields) {
  const body = fields.join();
  const checksum = Buffer.from(body).reduce((sum, byte) => sum ^ byte, 0);
  return `$${body}*${checksum.toString(16).toUpperCase().padStart(2, "0")}\r\n`;
}

const clockOf = (time_s) => new Date(1000 * time_s).toISOString().slice(11, 22).replaceAll(":", "");

function angle(degrees, digits, [positive, negative]) {
  const whole = Math.floor(Math.abs(degrees));
  const minutes = (60 * (Math.abs(degrees) - whole)).toFixed(7).padStart(10, "0");
  return [String(whole).padStart(digits, "0") + minutes, degrees < 0 ? negative : positive];
}

const placeOf = ({ lat, lon }) => [...angle(lat, 2, "NS"), ...angle(lon, 3, "EW")];

/** `time_s` counts from midnight. */
export const gga = (fix) => sentence("GNGGA", clockOf(fix.time_s), ...placeOf(fix), "1,09,0.9,1400.0,M,-20.0,M,,");
export const rmc = (fix) => sentence("GNRMC", clockOf(fix.time_s), "A", ...placeOf(fix), "1.9,90.0,300526,,,A");
export const ggaWithoutFix = (time_s) => sentence("GNGGA", clockOf(time_s), ",,,,0,00,99.99,,,,,,");
export const gst = (time_s, deviation_m) =>
  sentence("GNGST", clockOf(time_s), "0.5", deviation_m, deviation_m, "0.0", deviation_m, deviation_m, "1.0");

/** Behaves as Web Serial's `SerialPort` does. To touch its `writable` is an error. */
export class FakePort {
  readable = null;
  /** The options of each call to `open`. */
  opens = [];
  isOpen = false;
  /** The name of the error that `open` fails with. */
  refusal;
  #controller;
  #onOpen = [];

  constructor(info = { usbVendorId: 0x1546, usbProductId: 0x01a9 }) {
    this.getInfo = () => info;
  }

  get writable() {
    throw new Error("Nothing may be written to the receiver.");
  }

  async open(options) {
    this.opens.push(options);
    if (this.isOpen) throw new DOMException("The port is already open.", "InvalidStateError");
    if (this.refusal) throw new DOMException("Failed to open serial port.", this.refusal);
    this.isOpen = true;
    this.#newStream();
    for (const resolve of this.#onOpen.splice(0)) resolve();
  }

  async close() {
    if (this.readable?.locked) throw new TypeError("Cannot cancel a locked stream.");
    this.readable = null;
    this.isOpen = false;
  }

  async opened() {
    if (!this.readable) await new Promise((resolve) => this.#onOpen.push(resolve));
  }

  /** Text, or bytes. */
  say(data) {
    this.#controller.enqueue(new Uint8Array(Buffer.from(data)));
  }

  /** As a framing error does, it ends this stream and begins another. */
  garble() {
    this.#controller.error(new DOMException("Framing error.", "FramingError"));
    this.#newStream();
  }

  unplug() {
    this.refusal = "NetworkError";
    this.readable = null;
    this.#controller.error(new DOMException("The device has been lost.", "NetworkError"));
  }

  #newStream() {
    this.readable = new ReadableStream({
      start: (controller) => {
        this.#controller = controller;
      },
    });
  }
}
