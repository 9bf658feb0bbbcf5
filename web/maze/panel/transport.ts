import { html, svg, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { inputValue } from "../../ui/parts.ts";
import type { Workspace } from "../workspace.ts";

const SYMBOLS = {
  Play: "M5 3l8 5-8 5z",
  Pause: "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z",
  "Step back": "M12 4L6.5 8 12 12zM4 4v8",
  "Step forward": "M4 4l5.5 4L4 12zM12 4v8",
};
const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10];
const MOST_MARKS = 100;

function button(name: keyof typeof SYMBOLS, className: string, onClick: () => void): TemplateResult {
  return html`
    <button class=${className} aria-label=${name} title=${name} @click=${onClick}>
      <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">${svg`<path d=${SYMBOLS[name]} />`}</svg>
    </button>`;
}

export function transport({ playback, flights }: Workspace): TemplateResult {
  const { timeS, durationS, isPlaying } = playback;
  const marks = Object.values(flights)
    .flatMap((flight) => flight?.hits.slice(0, MOST_MARKS) ?? [])
    .filter((hit) => hit.time_s <= durationS)
    .map((hit) => html`<i .style=${`left: ${(100 * hit.time_s) / durationS}%`}></i>`);
  const toggle = () => (playback.isPlaying ? playback.pauseAt(playback.timeS) : playback.play());
  const setSpeed = (event: Event) => Object.assign(playback, { speed: Number(inputValue(event)) });
  return html`
    <div class="card row" role="group" aria-label="Playback">
      ${button("Step back", "quiet", () => playback.step(-1))}
      ${button(isPlaying ? "Pause" : "Play", "primary", toggle)}
      ${button("Step forward", "quiet", () => playback.step(1))}
      <div class="scrubber grow">
        <input type="range" aria-label="Time" min="0" max=${durationS} step="0.01" .value=${live(String(timeS))}
          @input=${(event: Event) => playback.pauseAt(Number(inputValue(event)))} />
        <div class="marks" aria-hidden="true">${marks}</div>
      </div>
      <span class="clock">${timeS.toFixed(2)} s</span>
      <select aria-label="Playback speed" @change=${setSpeed}>
        ${SPEEDS.map((speed) => html`<option value=${speed} ?selected=${speed === playback.speed}>${speed}×</option>`)}
      </select>
    </div>`;
}
