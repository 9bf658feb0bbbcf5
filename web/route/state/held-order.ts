// Finding the best order takes too long to follow a pointer, so a drag keeps the order that it began with.
import type { CallOptions, Mission, Planner, Route } from "../../api/index.ts";

/** Whether an order of one mission's waypoints is an order of the other's. */
export function hasSameStops(first: Mission, second: Mission): boolean {
  const stopsOf = ({ waypoints, finish, from }: Mission) =>
    JSON.stringify([waypoints.map(({ skip }) => Boolean(skip)), finish, Boolean(from)]);
  return stopsOf(first) === stopsOf(second);
}

/** Plans a mission in the order of an earlier route. The result is only for drawing. */
export async function planInOrderOf(
  earlier: Route,
  mission: Mission,
  planner: Planner,
  call: CallOptions,
): Promise<Route> {
  const visits = mission.finish === "start" ? earlier.order.slice(0, -1) : earlier.order;
  const waypoints = visits.flatMap((index) => mission.waypoints[index] ?? []);
  // A budget would have the targets picked again.
  const { time_budget_s, time_used_s, ...unlimited } = mission;
  const route = await planner.plan({ ...unlimited, waypoints, order: "given" }, call);
  const original = (index: number) => visits[index] ?? index;
  return {
    ...route,
    order: earlier.order,
    legs: route.legs.map((leg) => ({ ...leg, from: original(leg.from), to: original(leg.to) })),
    contact: route.contact && { ...route.contact, dark_waypoints: route.contact.dark_waypoints.map(original) },
    budget: earlier.budget,
    order_method: "heuristic",
    // The new ones would call the waypoints by other numbers.
    warnings: earlier.warnings,
  };
}
