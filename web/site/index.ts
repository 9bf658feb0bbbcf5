// The hosted page: a tab for each workspace, and an address that reproduces what is shown.
import { html, render } from "lit";
import type { Ground } from "../api/index.ts";
import { installPage } from "./install.ts";

/** What the page asks of a workspace. Each part is optional. */
interface WorkspaceElement extends HTMLElement {
  /** All that reproduces the scene, as a query string. The element fires `statechange` when the user changes it. */
  state?: string;
  /** Set by the page. It gives the site open in Route, if there is one. */
  ground?: () => Promise<Ground | undefined>;
}

/** The element of each is `cairn-` and its key. */
const WORKSPACES: Record<string, { title: string; load(): Promise<unknown> }> = {
  route: { title: "Route", load: () => import("../route/index.ts") },
  obstacles: { title: "Obstacles", load: () => import("../obstacles/index.ts") },
  scenarios: { title: "Scenarios", load: () => import("../scenarios/index.ts") },
  maze: { title: "Maze", load: () => import("../maze/index.ts") },
};

/** Safari allows 100 changes of address in 10 seconds, and a slider makes more. */
const ADDRESS_DELAY_MS = 200;

const main = document.querySelector("main") as HTMLElement;
const header = document.querySelector("header") as HTMLElement;
const tabs = header.querySelector("nav") as HTMLElement;
const elements = new Map<string, WorkspaceElement>();
let addressTimer: ReturnType<typeof setTimeout> | undefined;

function addressOf(name: string): string {
  const state = elements.get(name)?.state;
  return state ? `#${name}?${state}` : `#${name}`;
}

function showTabs(current: string): void {
  const tab = ([name, { title }]: [string, { title: string }]) =>
    html`<a href=${addressOf(name)} aria-current=${name === current ? "page" : "false"}>${title}</a>`;
  render(Object.entries(WORKSPACES).map(tab), tabs);
}

function create(name: string, state?: string): WorkspaceElement {
  const element: WorkspaceElement = document.createElement(`cairn-${name}`);
  if (state) element.state = state;
  if (name === "route") element.setAttribute("autosave", `cairn ${location.pathname.replace(/[^/]*$/, "")}`);
  else element.ground = async () => document.querySelector("cairn-route")?.readGround();
  element.addEventListener("statechange", () => {
    const { hash } = location;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => {
      // The user may have gone to another address meanwhile.
      if (element.hidden || location.hash !== hash) return;
      history.replaceState(null, "", addressOf(name));
      showTabs(name);
    }, ADDRESS_DELAY_MS);
  });
  elements.set(name, element);
  return main.appendChild(element);
}

async function follow(): Promise<void> {
  const { hash } = location;
  const [, asked = "", state] = /^#(\w*)(?:\?(.*))?/.exec(hash) ?? [];
  const name = Object.hasOwn(WORKSPACES, asked) ? asked : "route";
  await WORKSPACES[name]?.load();
  if (location.hash !== hash) return;

  const element = elements.get(name) ?? create(name, state);
  if (state && state !== element.state) element.state = state;
  for (const other of elements.values()) other.hidden = other !== element;
  const hadFocus = header.contains(document.activeElement);
  element.append(header);
  showTabs(name);
  document.title = `Cairn: ${WORKSPACES[name]?.title}`;
  if (hadFocus) requestAnimationFrame(() => tabs.querySelector<HTMLElement>("[aria-current=page]")?.focus());
}

addEventListener("hashchange", follow);
void follow();
void installPage(document.querySelector("#update") as HTMLButtonElement);
