// The hosted page: a tab for each workspace, and an address that reproduces what is shown.
import { html, render } from "lit";
import type { Ground } from "../api/index.ts";
import type { WorkspaceElement } from "../ui/workspace-element.ts";
import { WORKSPACES } from "../workspaces.ts";
import { installPage } from "./install.ts";

/** The page's query gives these attributes: to every workspace, and to the one that it opens on. */
const PAGE_ATTRIBUTES = ["theme", "readonly", "imagery", "imagery-credit", "imagery-zoom"];
const SOURCE_ATTRIBUTES = ["src", "entry", "waypoints", "seed"];

/** Safari allows 100 changes of address in 10 seconds, and a slider makes more. */
const ADDRESS_DELAY_MS = 200;

const main = document.querySelector("main") as HTMLElement;
const header = document.querySelector("header") as HTMLElement;
const tabs = header.querySelector("nav") as HTMLElement;
const query = new URLSearchParams(location.search);
const isEmbedded = query.has("embed");
const elements = new Map<string, WorkspaceElement>();
let addressTimer: ReturnType<typeof setTimeout> | undefined;
/** The user's own mission is autosaved and stays out of the address. One from a link lives in the address instead. */
let isRouteLinked = false;

function addressOf(name: string): string {
  const state = name === "route" && !isRouteLinked ? "" : elements.get(name)?.state;
  return state ? `#${name}?${state}` : `#${name}`;
}

function showTabs(current: string): void {
  const tab = ([name, { title }]: [string, { title: string }]) =>
    html`<a href=${addressOf(name)} aria-current=${name === current ? "page" : "false"}>${title}</a>`;
  render(Object.entries(WORKSPACES).map(tab), tabs);
}

/** They were for the workspace that the page opened on, and must not reach another, now or after a reload. */
function forgetSources(): void {
  for (const key of SOURCE_ATTRIBUTES) query.delete(key);
  history.replaceState(null, "", Object.assign(new URL(location.href), { search: String(query) }));
}

function create(name: string, state?: string): WorkspaceElement {
  if (elements.size > 0) forgetSources();
  const element = document.createElement(`cairn-${name}`) as WorkspaceElement;
  for (const [key, value] of query) {
    // A state already holds what the source gave, with the user's changes.
    if (PAGE_ATTRIBUTES.includes(key) || (SOURCE_ATTRIBUTES.includes(key) && !state)) element.setAttribute(key, value);
  }
  if (state) element.state = state;
  if (window === parent) element.gestures = "greedy";
  if (name === "route") {
    isRouteLinked = ["src", "waypoints"].some((key) => element.hasAttribute(key));
    if (!isEmbedded && !isRouteLinked)
      element.setAttribute("autosave", `cairn ${location.pathname.replace(/[^/]*$/, "")}`);
  } else if (!isEmbedded) {
    const ground = async (): Promise<Ground | undefined> => document.querySelector("cairn-route")?.readGround();
    Object.assign(element, { ground });
  }
  element.addEventListener("statechange", () => {
    const { hash } = location;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => {
      // The user may have gone to another address meanwhile.
      if (element.hidden || location.hash !== hash || (name === "route" && !isRouteLinked)) return;
      if (name === "route" && !element.state) {
        isRouteLinked = false;
        forgetSources();
      }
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
  if (state && name === "route") isRouteLinked = true;
  for (const other of elements.values()) other.hidden = other !== element;
  const hadFocus = header.contains(document.activeElement);
  if (!isEmbedded) element.append(header);
  showTabs(name);
  document.title = `Cairn: ${WORKSPACES[name]?.title}`;
  if (hadFocus) requestAnimationFrame(() => tabs.querySelector<HTMLElement>("[aria-current=page]")?.focus());
}

addEventListener("hashchange", follow);
void follow();
if (!isEmbedded) void installPage(document.querySelector("#update") as HTMLButtonElement);
