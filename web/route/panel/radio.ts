import { html, nothing, type TemplateResult } from "lit";
import type { Contact, Radio, Route, Station } from "../../api/index.ts";
import { formatDistance, formatShare } from "../../ui/format.ts";
import { icon, iconButton, warningNotices } from "../../ui/parts.ts";
import type { UseTool } from "../map/tools.ts";
import { describePosition, movedTo, positionAlong, positionOf } from "../positions.ts";
import { withSettingLabels } from "../settings.ts";
import { stationsOf } from "../state/draft.ts";
import { stationMark, stationName } from "../words.ts";
import type { Workspace } from "../workspace.ts";
import { type GoTo, placeList } from "./findings.ts";
import { checkbox, fieldFold, optionalNumber, readPosition, retryButton } from "./inputs.ts";

/** Worth a long way round, but not any. */
const PREFERRED_COST_FACTOR = 5;

const SETTINGS = {
  antenna_m: { label: "Rover antenna (m)", placeholder: "1", range: [0, 1000] },
  frequency_mhz: { label: "Frequency (MHz)", placeholder: "2400", range: [30, 100_000] },
  max_loss_db: { label: "Loss allowed (dB)", placeholder: "6", range: [6, 100] },
  cost_factor: { label: "A metre out of contact costs (×)", placeholder: "1", range: [1, 1000] },
} satisfies Record<string, { label: string; placeholder: string; range: [number, number] }>;

function stationRow(station: Station, index: number, workspace: Workspace): TemplateResult {
  const { draft, fields } = workspace;
  const name = stationName(index);
  const move = async (text: string) => {
    const position = await readPosition(workspace, text, station);
    // The list may have changed meanwhile.
    draft.changeStation(stationsOf(draft.plan.radio).indexOf(station), (old) => movedTo(old, position));
  };
  const place = {
    name: `station-${index}`,
    label: `${name} position`,
    value: describePosition(station),
    onCommit: move,
  };
  const mast = optionalNumber(
    { name: `mast-${index}`, label: `${name} mast (m)`, value: station.mast_m, placeholder: "3" },
    [0, 1000],
    (mast_m) => draft.changeStation(index, (old) => ({ ...old, mast_m })),
  );
  return html`
    <div class="row ends">
      <span class="station" aria-hidden="true">${stationMark(index)}</span>
      <label class="field grow">${name}${fields.input(place)}</label>
      <label class="field mast">Mast (m)${fields.input(mast)}</label>
      ${iconButton("close", index === 0 ? "Remove the radio" : `Remove relay ${index}`, () => draft.removeStation(index))}
    </div>
    ${fields.fault(place.name)} ${fields.fault(mast.name)}`;
}

function newStation(workspace: Workspace, useTool: UseTool): TemplateResult {
  const { plan, draft, fields } = workspace;
  const what = plan.radio ? "a relay" : "the base";
  const [start] = plan.waypoints;
  const typed = fields.input(
    {
      name: "new-station",
      label: `Add ${what} at`,
      value: "",
      placeholder: "Type a position",
      onCommit: async (text) => draft.addStation(await readPosition(workspace, text)),
    },
    false,
  );
  const pick = () =>
    useTool({ kind: "position", hint: `Click where to put ${what}.`, onDone: (at) => draft.addStation(at) });
  return html`
    <div class="row ends">
      <label class="field grow">Add ${what} at${typed}</label>
      <button aria-label="Pick ${what} on the map" @click=${pick}>Pick</button>
    </div>
    ${fields.fault("new-station")}
    ${!plan.radio && start ? html`<button @click=${() => draft.addStation(positionOf(start))}>Put the base at the start</button>` : nothing}`;
}

function settings(radio: Radio, { draft, fields }: Workspace): TemplateResult {
  const field = (name: keyof typeof SETTINGS) => {
    const { range, ...look } = SETTINGS[name];
    return fields.labelled(
      optionalNumber({ ...look, name, value: radio[name] }, range, (value) => draft.changeRadio({ [name]: value })),
    );
  };
  const isPreferred = (radio.cost_factor ?? 1) > 1;
  return html`
    <div class="fields halves">
      ${field("antenna_m")} ${field("frequency_mhz")} ${field("max_loss_db")}
      ${checkbox("Prefer contact", isPreferred, (isOn) => draft.changeRadio({ cost_factor: isOn ? PREFERRED_COST_FACTOR : undefined }))}
    </div>
    ${isPreferred ? field("cost_factor") : nothing}`;
}

function suggestion({ field, draft }: Workspace, { dark_m }: Contact): TemplateResult | typeof nothing {
  const { current, isPending } = field.relay;
  if (dark_m === 0) return nothing;
  if (!current)
    return html`<button ?disabled=${isPending} @click=${() => field.suggestRelay()}>Suggest a relay</button>`;
  const { spot } = current;
  if (!spot) return html`<p class="muted">No drivable spot in contact would help. Try a higher mast.</p>`;
  return html`
    <div class="offer stack">
      <p>A ${spot.mast_m} m mast at <b>${describePosition(spot)}</b> brings ${formatDistance(spot.covered_m)} of the ${formatDistance(dark_m)} into contact.</p>
      <button class="primary" @click=${() => draft.addStation({ ...positionOf(spot), mast_m: spot.mast_m })}>Add this relay</button>
    </div>`;
}

function contactOf(route: Route, contact: Contact, workspace: Workspace, goTo: GoTo): TemplateResult {
  const names = contact.dark_waypoints.map((index) =>
    `${index + 1} ${route.stops[route.order.indexOf(index)]?.label ?? ""}`.trim(),
  );
  const stretches = contact.dark.flatMap((stretch) => {
    const position = positionAlong(route, stretch.distance_m);
    return position ? { ...positionOf(position), ...stretch } : [];
  });
  if (contact.dark_m === 0 && names.length === 0)
    return html`<p class="notice passed">${icon("check")}The whole route is in contact.</p>`;
  return html`
    <p class="headline"><b>${formatDistance(contact.dark_m)}</b> of ${formatDistance(route.length_m)} is out of contact</p>
    <dl class="facts"><dt>Targets out of contact</dt><dd>${names.join(", ") || "None"}</dd></dl>
    ${suggestion(workspace, contact)}
    ${placeList("Dark stretches", stretches, (dark) => `${formatDistance(dark.end_distance_m - dark.distance_m)} out of contact`, goTo)}`;
}

export function radioFold(workspace: Workspace, useTool: UseTool, goTo: GoTo): TemplateResult {
  const { plan, shown, field, exports } = workspace;
  const { radio } = plan;
  const [route, sight] = [shown.current, field.sight.current];
  const contact = route?.contact;
  const findings = (radio: Radio) => html`
    ${settings(radio, workspace)} ${route && contact ? contactOf(route, contact, workspace, goTo) : nothing}
    ${sight ? html`<p class="muted">${formatShare(sight.contact_share)} of the ground is in contact. ${sight.note}</p>` : nothing}
    ${warningNotices(sight?.warnings.filter((warning) => !route?.warnings.includes(warning)).map(withSettingLabels))}
    ${retryButton(field.sight, "Draw the radio shadow")}
    <button ?disabled=${!workspace.canExport(field.sight)} @click=${() => exports.sight()}>${icon("download")} Sight GeoTIFF</button>`;
  return fieldFold(
    "radio",
    "Radio",
    contact && (contact.dark_m > 0 ? `${formatDistance(contact.dark_m)} dark` : "all in contact"),
    html`
      ${radio ? nothing : html`<p class="muted">Shows where the ground cuts the rover off from your antenna.</p>`}
      ${stationsOf(radio).map((station, index) => stationRow(station, index, workspace))}
      ${newStation(workspace, useTool)} ${radio ? findings(radio) : nothing}`,
  );
}
