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

/** A planner whose best order is by x, and takes 300 ms. It refuses a waypoint at a negative x. */
function ordering(mission) {
  vi.useFakeTimers();
  const asked = [];
  const plan = async ({ waypoints, order: method, finish }, { signal }) => {
    asked.push(method);
    await new Promise((resolve) => setTimeout(resolve, method === "best" ? 300 : 5));
    signal.throwIfAborted();
    const waypoint = waypoints.findIndex(({ x }) => x < 0);
    if (waypoint >= 0) throw Object.assign(new Error("Off the terrain."), { waypoint });
    const order = waypoints.flatMap(({ skip }, index) => (skip ? [] : index));
    if (method === "best") order.sort((a, b) => waypoints[a].x - waypoints[b].x);
    if (finish === "start") order.push(0);
    const legs = order.slice(1).map((to, leg) => ({ from: order[leg], to }));
    return { order, legs, xs: order.map((index) => waypoints[index].x) };
  };
  const inputs = {
    planner: { plan },
    site: { center: null, outline: [{ x: 0, y: 0 }], cells: [1, 1] },
    plan: { order: "best", ...mission },
    acceptedMission: async () => inputs.plan,
    onChange: () => {},
  };
  const planning = new Planning(inputs);
  const edit = (waypoints, isDragging, waitMs) => {
    inputs.plan = { ...inputs.plan, waypoints };
    void planning.plan(isDragging);
    return vi.advanceTimersByTimeAsync(waitMs);
  };
  const move = (x, waitMs = 10) => edit(inputs.plan.waypoints.with(1, { x }), true, waitMs);
  return { planning, asked, edit, move };
}

const STOPS = [{ x: 0 }, { x: 30 }, { x: 5, skip: true }, { x: 20 }];

test.each([
  ["anywhere", []],
  ["start", [0]],
])("a drag holds the best order and shows every place, and its end settles it (finish %s)", async (finish, home) => {
  const { planning, asked, edit, move } = ordering({ finish });
  await edit(STOPS, false, 400);
  for (let x = 29; x >= 10; x--) {
    await move(x);
    expect(planning.route).toMatchObject({ order: [0, 3, 1, ...home], xs: [0, 20, x, ...home] });
    expect([planning.route.legs[1], planning.current]).toEqual([{ from: 3, to: 1 }, undefined]);
  }
  expect(asked.filter((method) => method === "best")).toHaveLength(1);
  planning.drop();
  await vi.advanceTimersByTimeAsync(310);
  expect(planning.current).toMatchObject({ order: [0, 1, 3, ...home], xs: [0, 10, 20, ...home] });
});

test("a held order gives way to a resting pointer, a failure, other stops and a cancel", async () => {
  const { planning, edit, move } = ordering({});
  await edit(STOPS, false, 400);
  await move(10, 1400);
  expect(planning.current.order).toEqual([0, 1, 3]);
  await move(25, 1400);
  await move(-1, 400);
  expect([planning.route, planning.faulty]).toEqual([undefined, [1]]);
  await move(12);
  expect([planning.route.xs, planning.faulty]).toEqual([[0, 20, 12], []]);
  await edit([...STOPS, { x: 1 }], false, 10);
  await move(14, 400);
  expect(planning.current.xs).toEqual([0, 1, 14, 20]);
  await move(15, 1);
  planning.clear();
  await vi.runAllTimersAsync();
  expect([planning.last, planning.isPending]).toEqual([undefined, false]);
});
