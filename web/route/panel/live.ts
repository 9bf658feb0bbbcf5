import { html, nothing, type TemplateResult } from "lit";
import { numberWithin } from "../../ui/documents/fields.ts";
import { menuField } from "../../ui/parts.ts";
import type { Workspace } from "../workspace.ts";
import { fieldFold } from "./inputs.ts";

const SOURCES = {
  device: "This device's location",
  serial: "NMEA receiver on a serial port",
  rosbridge: "NavSatFix over rosbridge",
};

function sourceFields({ fields, field: { live } }: Workspace): unknown {
  const { source, url, topic, baud_rate } = live.settings;
  const text = (name: "url" | "topic", label: string, value: string | undefined, placeholder: string) =>
    fields.labelled({
      name,
      label,
      value,
      placeholder,
      onCommit: (text) => live.configure({ [name]: text || undefined }),
    });
  if (source === "rosbridge")
    return [text("url", "rosbridge address", url, "ws://rover.local:9090"), text("topic", "Topic", topic, "/fix")];
  if (source !== "serial") return nothing;
  return fields.labelled({
    name: "baud_rate",
    label: "Baud rate",
    value: baud_rate,
    placeholder: "9600",
    step: "any",
    onCommit: (text) =>
      live.configure({ baud_rate: text === "" ? undefined : Math.round(numberWithin(text, 300, 4_000_000)) }),
  });
}

function setUp(workspace: Workspace): TemplateResult {
  const { field, track, fields } = workspace;
  const { live } = field;
  const start = (label: string, isContinued: boolean, className: string) => {
    const listen = async () => {
      await fields.commit();
      if (!["url", "topic", "baud_rate"].some((name) => name in fields.faults)) await live.start(isContinued);
    };
    return html`<button class="grow ${className}" @click=${listen}>${label}</button>`;
  };
  return html`
    ${menuField("Listen to", SOURCES, live.settings.source ?? "device", (source) => live.configure({ source }))}
    ${sourceFields(workspace)}
    <div class="row">
      ${track.file?.is_recorded ? [start("Continue the run", true, "primary"), start("Start a new run", false, "")] : start("Start listening", false, "primary")}
    </div>`;
}

export function liveFold(workspace: Workspace): TemplateResult {
  const { live } = workspace.field;
  const content = () => {
    if (!workspace.site?.center)
      return html`<p class="muted">This terrain has no place on Earth, so a position cannot be put on it.</p>`;
    return html`
      <p class="muted">Follows the rover along the route, and records its track. Cairn only listens, and sends the rover nothing.</p>
      ${live.isOn ? html`<button @click=${() => live.stop()}>Stop listening</button>` : setUp(workspace)}`;
  };
  return fieldFold("live", "Live position", live.isOn && "listening", content());
}
