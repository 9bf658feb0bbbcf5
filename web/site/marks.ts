/**
 * Left on each step of the browser's history. The address also mirrors what is shown, to be copied, and this tells
 * such a mirror from a link: opening it again on Back or a reload would put older work in place of newer.
 */
interface Mark {
  /** Which load of the page has opened it. */
  visit: number;
  /** The autosave has taken over. */
  isSaved: boolean;
}

/** The address that was last replaced, and its mark. */
const REPLACED = "cairn replaced address";

export const currentMark = (): Mark | undefined => history.state ?? undefined;

export function markStep(isSaved: boolean, address: URL): void {
  const mark: Mark = { visit: performance.timeOrigin, isSaved };
  const { href } = location;
  history.replaceState(mark, "", address);
  try {
    if (href !== location.href) sessionStorage.setItem(REPLACED, JSON.stringify({ href, mark }));
  } catch {
    // Where storage is forbidden, there is no autosave to prefer.
  }
}

/** If the address changes while a reload is under way, Chrome loads the old one with no mark, as if it were a link. */
export function recoverMark(): void {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (currentMark() || navigation?.type !== "reload") return;
  try {
    const { href, mark } = JSON.parse(sessionStorage.getItem(REPLACED) ?? "{}");
    if (href === location.href) history.replaceState(mark, "");
  } catch {}
}
