/** For an element without the attribute. The script that a page loads decides: see web/elements.ts. */
export const DEFAULTS: { loading: "eager" | "lazy" } = { loading: "eager" };
