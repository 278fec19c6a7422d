/** Joins loose segments, as files store lines, into as few paths as do not branch. */
export function chain(points: number[][], segments: number[]): number[][][] {
  const neighbours = points.map(() => new Set<number>());
  for (let i = 0; i < segments.length; i += 2) {
    const [from, to] = [segments[i], segments[i + 1]];
    if (from === to) continue;
    neighbours[from].add(to);
    neighbours[to].add(from);
  }
  const paths: number[][][] = [];
  const walk = (start: number): void => {
    const path = [points[start]];
    for (let at = start; neighbours[at].size > 0; ) {
      const [next] = neighbours[at];
      neighbours[at].delete(next);
      neighbours[next].delete(at);
      path.push(points[next]);
      at = next;
    }
    paths.push(path);
  };
  // From the loose ends first, or a line would be cut where its walk began. Only rings are left then.
  for (const start of points.keys()) if (neighbours[start].size % 2 === 1) walk(start);
  for (const start of points.keys()) if (neighbours[start].size > 0) walk(start);
  return paths;
}
