interface Host extends HTMLElement {
  gestures?: string;
}

/**
 * Gives an element the keys that are meant for it. When a control is removed or disabled, the focus falls to the body,
 * and the keys are still meant for the element that the user was last in.
 */
export function listenForKeys(host: Host, signal: AbortSignal, onKey: (event: KeyboardEvent) => void): void {
  const page = host.ownerDocument;
  let wasLastUsed: boolean | undefined;
  const noteUse = (event: Event) => {
    wasLastUsed = event.composedPath().includes(host);
  };
  for (const type of ["focusin", "pointerdown"]) page.addEventListener(type, noteUse, { signal, capture: true });
  host.addEventListener("keydown", onKey, { signal });
  const onStrayKey = (event: KeyboardEvent) => {
    const isOurs = (wasLastUsed ?? host.gestures === "greedy") && !host.hidden;
    if (event.target === page.body && isOurs) onKey(event);
  };
  page.addEventListener("keydown", onStrayKey, { signal });
}

/** Nothing for other keys, or where a text box has typing of its own to undo. */
export function undoDirectionOf(event: KeyboardEvent, isTyping: boolean): "undo" | "redo" | undefined {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y")) return undefined;
  const target = event.composedPath()[0] as Element;
  const hasOwnUndo = target.matches("[data-field]")
    ? isTyping
    : target.matches("input:not([type=checkbox], [type=range]), textarea");
  if (hasOwnUndo) return undefined;
  return key === "y" || event.shiftKey ? "redo" : "undo";
}
