// Generated drone surveys against their truth: open ground that is blocked, and rocks that are missed.
import { native } from "./tools.ts";

const percent = (share) => `${(100 * share).toFixed(2)}%`;

export function clouds() {
  const { flights } = native("clouds", 16);
  console.table(
    flights.map(({ points_per_m2, noise_m, classes, blocked_share, missed_rocks, rocks, breaches, bias_m }) => ({
      "Points/m²": points_per_m2,
      "Noise, cm": 100 * noise_m,
      Classes: classes,
      Blocked: percent(blocked_share),
      "Rocks missed": `${missed_rocks} of ${rocks}`,
      Breaches: breaches,
      "Bias, cm": Number((100 * bias_m).toFixed(1)),
      Target: blocked_share < 0.01 && missed_rocks <= 0.02 * rocks && breaches === 0 ? "met" : "MISSED",
    })),
  );
  const ours = flights.find((flight) => flight.points_per_m2 === 200 && flight.classes === "none");
  return [{ work: "Drone survey, 64 m square at 200 points/m², native", ours }];
}
