import type { Source } from './clips/source.js';

/** So many one-shots of one clip, from one synchronous run of code, are a scene. More are a game that is going on. */
const MOST_TOGETHER = 8;

interface Shot {
  dispose(): void;
}

interface Volley {
  shots: Shot[];
  /** The run in which they were fired. */
  run: number;
  /** Whether they have taken the place of earlier ones. */
  repeats: boolean;
  timer?: ReturnType<typeof setTimeout>;
}

/**
 * While a context is suspended its clock stands, and one-shots would pile up, to sound all at once when it runs.
 * So only the latest of each clip wait, and for no longer than they would have sounded. Before the context has ever
 * run, those that nothing follows are part of a prepared scene, and wait for as long as it takes.
 */
export class HeldShots {
  private readonly volleys = new Map<Source, Volley>();
  private hasRun = false;

  add(source: Source, shot: Shot, seconds: number, run: number): void {
    const volley = this.volleys.get(source) ?? { shots: [], run, repeats: false };
    this.volleys.set(source, volley);
    if (volley.run !== run || volley.shots.length >= MOST_TOGETHER) volley.repeats = true;
    if (volley.repeats) drop(volley);
    volley.shots.push(shot);
    clearTimeout(volley.timer);
    if (volley.repeats || this.hasRun) volley.timer = setTimeout(() => drop(volley), 1000 * seconds);
  }

  /** The context runs, or the renderer has ended. */
  release(): void {
    this.hasRun = true;
    for (const { timer } of this.volleys.values()) clearTimeout(timer);
    this.volleys.clear();
  }
}

function drop(volley: Volley): void {
  for (const shot of volley.shots.splice(0)) shot.dispose();
}
