// The hosted page: a tab for each workspace. The address chooses the tab, and a link in it opens a document.
import { html, render } from "lit";
import type { Ground } from "../api/index.ts";
import type { CairnRoute } from "../route/index.ts";
import type { WorkspaceElement } from "../ui/workspace-element.ts";
import { WORKSPACES } from "../workspaces.ts";
import { installPage } from "./install.ts";
import { currentMark, markStep, recoverMark } from "./marks.ts";

/** The page's query gives these attributes: to every workspace, and to the one that it opens on. */
const PAGE_ATTRIBUTES = ["theme", "readonly", "imagery", "imagery-credit", "imagery-zoom", "catalogue"];
const SOURCE_ATTRIBUTES = ["src", "bounds", "entry", "waypoints", "seed"];

/** Safari allows 100 changes of address in 10 seconds, and a slider makes more. */
const ADDRESS_DELAY_MS = 200;

const main = document.querySelector("main") as HTMLElement;
const header = document.querySelector("header") as HTMLElement;
const tabs = header.querySelector("nav") as HTMLElement;
const query = new URLSearchParams(location.search);
const isEmbedded = query.has("embed");
const elements = new Map<string, WorkspaceElement>();
/** The workspace in view, and the address's fragment when it was last in step with it. */
let shown: { name: string; hash: string } | undefined;
let addressTimer: ReturnType<typeof setTimeout> | undefined;
/** The user's own mission stays out of the address. */
let isRouteLinked = false;

function forgetSources(): void {
  for (const key of SOURCE_ATTRIBUTES) query.delete(key);
}

function leaveMark(isSaved: boolean, hash = location.hash): void {
  const address = Object.assign(new URL(location.href), { search: String(query), hash });
  markStep(isSaved, address);
}

function mirror(): void {
  const element = shown && elements.get(shown.name);
  // The user may have gone to another address meanwhile.
  if (!shown || !element || location.hash !== shown.hash) return;
  if (shown.name === "route" && element.saved && !element.state) {
    isRouteLinked = false;
    forgetSources();
  }
  const state = shown.name === "route" && !isRouteLinked ? "" : element.state;
  // A link that has yet to open, or has failed to, stays for a reload to try again.
  const hash = state ? `${shown.name}?${state}` : element.saved ? shown.name : location.hash;
  leaveMark(element.saved || Boolean(currentMark()?.isSaved), hash);
  shown.hash = location.hash;
}

function create(name: string, state?: string, takesSources = false): WorkspaceElement {
  const element = document.createElement(`cairn-${name}`) as WorkspaceElement;
  for (const [key, value] of query) {
    if (PAGE_ATTRIBUTES.includes(key) || (SOURCE_ATTRIBUTES.includes(key) && takesSources))
      element.setAttribute(key, value);
  }
  if (state) element.state = state;
  if (window === parent) element.gestures = "greedy";
  if (!isEmbedded) element.setAttribute("autosave", `cairn ${location.pathname.replace(/[^/]*$/, "")}`);
  if (name === "route") {
    isRouteLinked = ["src", "waypoints"].some((key) => element.hasAttribute(key));
    // Waypoints alone are for the synthetic site, and not for the user's own.
    if (isRouteLinked && !element.hasAttribute("src")) element.setAttribute("src", "");
  } else if (!isEmbedded) {
    Object.assign(element, { ground: readGround });
  }
  element.addEventListener("savedchange", () => {
    if (element.saved && !currentMark()?.isSaved) mirror();
  });
  element.addEventListener("statechange", () => {
    clearTimeout(addressTimer);
    addressTimer = setTimeout(mirror, ADDRESS_DELAY_MS);
  });
  element.hidden = true;
  elements.set(name, element);
  return main.appendChild(element);
}

/** Route is opened out of sight if need be, on whatever it has autosaved. */
async function readGround(): Promise<Ground | undefined> {
  await WORKSPACES.route?.load();
  const route = (elements.get("route") ?? create("route")) as CairnRoute;
  await route.updateComplete;
  return route.readGround();
}

async function follow(): Promise<void> {
  const { hash } = location;
  const [, asked = "", state] = /^#(\w*)(?:\?(.*))?/.exec(hash) ?? [];
  const name = Object.hasOwn(WORKSPACES, asked) ? asked : "route";
  await WORKSPACES[name]?.load();
  if (location.hash !== hash) return;

  const mark = currentMark();
  const isMirror = mark && (mark.isSaved || (mark.visit === performance.timeOrigin && elements.has(name)));
  const link = isMirror ? undefined : state;
  // They were for the workspace that the page opened on, and must not reach another, now or after a reload.
  if (elements.size > 0) forgetSources();
  // A state already holds what the source gave, with the user's changes.
  const element = elements.get(name) ?? create(name, link, !isMirror && !state);
  if (link && link !== element.state) element.state = link;
  // The moment at which the maze is paused is no part of the work, so only the address has it.
  const timeS = name === "maze" && isMirror && !element.hasUpdated && new URLSearchParams(state).get("t");
  if (timeS) Object.assign(element, { time: Number(timeS) });
  if (state && name === "route") isRouteLinked = true;
  for (const other of elements.values()) other.hidden = other !== element;
  shown = { name, hash };
  // Before that, a workspace has only a stand-in for its state.
  if (element.hasUpdated && !link) mirror();
  else leaveMark(Boolean(mark?.isSaved));

  const hadFocus = header.contains(document.activeElement);
  if (!isEmbedded) element.append(header);
  const tab = ([each, { title }]: [string, { title: string }]) =>
    html`<a href="#${each}" aria-current=${each === name ? "page" : "false"}>${title}</a>`;
  render(Object.entries(WORKSPACES).map(tab), tabs);
  document.title = `Cairn: ${WORKSPACES[name]?.title}`;
  if (hadFocus) requestAnimationFrame(() => tabs.querySelector<HTMLElement>("[aria-current=page]")?.focus());
}

recoverMark();
addEventListener("hashchange", follow);
void follow();
if (!isEmbedded) void installPage(document.querySelector("#update") as HTMLButtonElement);
