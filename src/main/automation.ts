/** A rate as the engine will have it, worked out on this thread from the calls that set it. Times are in frames. */

/** Without a value it holds the fade of an earlier call where that is. */
interface Change {
  at: number;
  fade: number;
  to?: number;
  /** Its place in the order of the calls. */
  call: number;
}

/** It lasts until the next one starts. */
interface Fade {
  from: number;
  to: number;
  start: number;
  end: number;
  call: number;
}

export interface Pause {
  start: number;
  end: number;
}

function valueAt({ from, to, start, end }: Fade, frame: number): number {
  return frame >= end ? to : from + ((to - from) * Math.max(0, frame - start)) / (end - start);
}

function follow(last: Fade, { at, fade, to, call }: Change): Fade {
  if (to === undefined && last.call > call) return last;
  const from = valueAt(last, at);
  return { from, to: to ?? from, start: at, end: at + fade, call };
}

/** Puts an item into a list that is in order of time, after those of the same time. */
export function insertInTime<Item extends { at: number }>(list: Item[], item: Item): void {
  let index = list.length;
  while (index > 0 && list[index - 1].at > item.at) index--;
  list.splice(index, 0, item);
}

export class Automation {
  private settled: Fade;
  private changes: Change[] = [];
  private calls = 0;

  constructor(value: number) {
    this.settled = { from: value, to: value, start: -Infinity, end: -Infinity, call: 0 };
  }

  /** Nothing will be asked of the time before `forgotten`. */
  set(change: Omit<Change, 'call'>, forgotten: number): void {
    while (this.changes[0]?.at < forgotten) this.settled = follow(this.settled, this.changes.shift() as Change);
    insertInTime(this.changes, { ...change, call: ++this.calls });
  }

  cancel(at: number, now: number): void {
    this.changes = this.changes.filter((change) => change.at < at || change.at <= now);
    this.set({ at, fade: 0 }, -Infinity);
  }

  /** As a clock sees it that is behind by `shift`, and will stand during `pauses`. */
  fades(shift = 0, pauses: Pause[] = []): Fade[] {
    let fades = [this.settled];
    for (const change of this.changes) fades.push(follow(fades[fades.length - 1], change));
    for (const pause of [...pauses].reverse()) fades = skip(fades, pause);
    return fades.map((fade) => earlier(fade, shift));
  }
}

const earlier = (fade: Fade, by: number): Fade => ({ ...fade, start: fade.start - by, end: fade.end - by });

/** Cuts a stretch of time out. */
function skip(fades: Fade[], { start, end }: Pause): Fade[] {
  const running = fades.findLast((fade) => fade.start <= end) as Fade;
  const rest = { ...running, from: valueAt(running, end), start: end, end: Math.max(end, running.end) };
  const later = [rest, ...fades.filter((fade) => fade.start > end)];
  return [...fades.filter((fade) => fade.start < start), ...later.map((fade) => earlier(fade, end - start))];
}

/** The product of some rates. */
export class Speed {
  private readonly corners: number[];

  constructor(private readonly factors: Fade[][]) {
    this.corners = factors
      .flat()
      .flatMap(({ start, end }) => [start, end])
      .filter(Number.isFinite)
      .sort((a, b) => a - b);
  }

  /** Its integral between two times. */
  travel(from: number, to: number): number {
    let [sum, start] = [0, from];
    for (const end of [...this.corners.filter((corner) => corner > from && corner < to), to]) {
      sum += this.travelBetweenCorners(start, end);
      start = end;
    }
    return sum;
  }

  /** When its integral from a time will have reached `distance`. */
  arrival(from: number, distance: number): number {
    let [left, start] = [distance, from];
    for (const corner of this.corners.filter((each) => each > from)) {
      const travel = this.travelBetweenCorners(start, corner);
      if (travel < left) {
        left -= travel;
        start = corner;
        continue;
      }
      let [early, late] = [start, corner];
      while (late - early > 0.01) {
        const middle = (early + late) / 2;
        if (this.travelBetweenCorners(start, middle) < left) early = middle;
        else late = middle;
      }
      return late;
    }
    return start + left / this.travelBetweenCorners(start, start + 1);
  }

  /** By Simpson's rule, which is exact for up to three fades at once. */
  private travelBetweenCorners(start: number, end: number): number {
    const fades = this.factors.map((list) => list.findLast((fade) => fade.start <= start) as Fade);
    const at = (frame: number): number => fades.reduce((product, fade) => product * valueAt(fade, frame), 1);
    return ((end - start) * (at(start) + 4 * at((start + end) / 2) + at(end))) / 6;
  }
}
