/**
 * Works through `items` in a few lanes at once. The first failure stops the lanes from taking more, and once they have
 * all come to rest, the failure of the earliest item is thrown: the same one, however the lanes ran.
 */
export async function inLanes<Item, Lane>(
  items: Item[],
  lanes: Lane[],
  work: (item: Item, index: number, lane: Lane) => Promise<void>,
): Promise<void> {
  const waiting = [...items.entries()];
  const failures = new Map<number, unknown>();
  await Promise.all(
    lanes.map(async (lane) => {
      for (let next = waiting.shift(); next && failures.size === 0; next = waiting.shift()) {
        const [index, item] = next;
        await work(item, index, lane).catch((error) => failures.set(index, error));
      }
    }),
  );
  if (failures.size > 0) throw failures.get(Math.min(...failures.keys()));
}
