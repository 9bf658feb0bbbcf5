import type { Shared } from "../ui/share.ts";
import { hasOwnFriction } from "./state/friction.ts";
import type { Workspace } from "./workspace.ts";

const SEND_THE_FILE = "Send the file that Save writes";

/** What "Copy link" copies, or why it cannot. */
export function sharedOf({ terrain, layers, track }: Workspace, state: string): Shared {
  if (state) {
    // A tile address stays out, since it may hold a key.
    const { imagery } = layers;
    const caveat = track.file && `A link cannot carry the driven track. ${SEND_THE_FILE} to share that too.`;
    return { state, attributes: ["none", "usgs"].includes(imagery) ? { imagery } : {}, caveat };
  }
  if (!terrain) return { obstacle: "No terrain is open yet." };
  const lost = terrain.address && hasOwnFriction(terrain) ? "a friction layer" : "terrain";
  return {
    obstacle: `A link cannot carry ${lost} that is on this computer. ${SEND_THE_FILE}, or put it on a server and open it by its address.`,
  };
}
