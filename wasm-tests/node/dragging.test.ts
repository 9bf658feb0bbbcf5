import { afterEach, expect, test, vi } from "vitest";
import { Planning } from "../../web/route/state/planning.ts";

afterEach(() => vi.useRealTimers());

/** Moves a waypoint every 10 ms, with plans that take `planMs`. Gives the places that routes were shown for. */
async function drag(planMs) {
  vi.useFakeTimers();
  const plan = ({ waypoints }, { signal }) =>
    new Promise((resolve, reject) => {
      setTimeout(() => resolve({ x: waypoints[1].x }), planMs);
      signal.addEventListener("abort", () => reject(signal.reason));
    });
  const shown = new Set();
  const inputs = {
    planner: { plan },
    site: { center: null, outline: [{ x: 0, y: 0 }] },
    acceptedMission: async () => inputs.plan,
    onChange: () => queueMicrotask(() => planning.route && shown.add(planning.route.x)),
  };
  const planning = new Planning(inputs);
  for (let x = 1; x <= 40; x++) {
    inputs.plan = { waypoints: [0, x].map((each) => ({ x: each, y: 0 })) };
    void planning.plan(true);
    await vi.advanceTimersByTimeAsync(10);
  }
  await vi.runAllTimersAsync();
  return [...shown];
}

test("a drag that outruns the planner still shows routes, in order, and ends on the last place", async () => {
  const shown = await drag(35);
  expect(shown.length).toBeGreaterThan(8);
  expect(shown).toEqual(shown.toSorted((a, b) => a - b));
  expect(shown.at(-1)).toBe(40);
});

test("a drag that the planner keeps up with shows every place", async () => {
  expect(await drag(5)).toHaveLength(40);
});
