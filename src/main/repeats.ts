// Tells which of the plays that wait for their clock are repeats of one another.

import { SAME_MOMENT } from '../protocol/constants.js';

/** So many plays of one thing, from one spot, for one frame and in one run of code, are a scene. More are repeats. */
const MOST_TOGETHER = 8;
/** Runs of code that may each play one thing on other emitters: in all, with plays that would be over, and with stopped ones. */
const MOST_STEPS = 24;
const MOST_STEPS_OVER = 8;
const MOST_STEPS_STOPPED = 1;
/** Runs of code that may each add a part to what is to sound at one time. */
const MOST_PARTS = 4;

/** A waiting play, among those of the same clips. Times are in seconds. */
export interface Play {
  /** Its emitter. One-shots have none of the application's, so those of one group count as from one place. */
  place: unknown;
  oneShot: boolean;
  /** Where a one-shot is. */
  spot: string;
  /** The paused group that holds it. Without one it is the suspended context. */
  holder: object | null;
  /** Which stretch of its source it plays, if that is a sprite. */
  sprite: { offset: number; duration: number } | null;
  /** The frame that it was scheduled for, if any. */
  at: number | null;
  /** Plays that are scheduled together at different rates or offsets are the notes of a chord. */
  note: string;
  /** How its sound varies the clips. */
  variation: string;
  /** From when its clock runs again to its start. A repeat keeps that of the first play. */
  lead: number;
  askedLead: number;
  length: number;
  /** Whether its run of code scheduled the source for other times too. */
  inSequence: boolean;
  /** Whether it has taken the place of another, and whether that shows leads to come in no order. */
  isRepeat: boolean;
  isErratic: boolean;
  /** Whether the application has ended it before its start. One that takes its place starts it again, and is no repeat. */
  isCalledOff(): boolean;
  run: number;
  calledAt: number;
  readonly playback: { readonly stopped: boolean };
}

const isNear = (a: Play, b: Play): boolean => Math.abs(a.lead - b.lead) < SAME_MOMENT;
const countRuns = (plays: Play[]): number => new Set(plays.map(({ run }) => run)).size;

/** Sprites count as one if they mostly overlap, as they do when a game varies the offset at random. */
function isSameStretch(a: Play['sprite'], b: Play['sprite']): boolean {
  return a && b ? Math.abs(a.offset - b.offset) <= Math.min(a.duration, b.duration) / 2 : a === b;
}

/** Another place, or another note of a sequence, is a repeat only if it is called for at a later moment. */
function isSetUpWith(earlier: Play, play: Play): boolean {
  const isOtherNote = earlier.inSequence && (earlier.note !== play.note || earlier.lead !== play.lead);
  return (isOtherNote || earlier.place !== play.place) && play.calledAt - earlier.calledAt < SAME_MOMENT;
}

function isOtherPart(earlier: Play, play: Play): boolean {
  const isInTime = play.at !== null && (earlier.at === play.at || earlier.inSequence);
  return earlier.variation !== play.variation || (isInTime && earlier.note !== play.note);
}

function isTwin(a: Play, b: Play): boolean {
  return (['run', 'place', 'spot', 'lead', 'note', 'variation'] as const).every((key) => a[key] === b[key]);
}

/** Whether plays on other emitters come from a game that makes one for each shot, and not from a level that loads in steps. */
function areShots(plays: Play[], now: number): boolean {
  return (
    countRuns(plays) >= MOST_STEPS ||
    countRuns(plays.filter(({ calledAt, lead, length }) => calledAt + lead + length < now)) >= MOST_STEPS_OVER ||
    countRuns(plays.filter(({ playback }) => playback.stopped)) > MOST_STEPS_STOPPED
  );
}

/** Which of the earlier plays a new one repeats. It notes in the new one what that shows. */
export function takeRepeated<Earlier extends Play>(play: Play, earlier: Earlier[]): Earlier[] {
  const alike = earlier.filter(
    ({ oneShot, holder, sprite }) =>
      oneShot === play.oneShot && holder === play.holder && isSameStretch(sprite, play.sprite),
  );
  // A single play takes no note out of a sequence.
  const older = alike.filter(
    (other) =>
      other.run !== play.run && !isSetUpWith(other, play) && (play.inSequence || !other.inSequence || other.isRepeat),
  );
  const repeated = new Set<Earlier>();
  const steps: Earlier[] = [];
  const parts: Earlier[] = [];
  for (const other of older.filter((other) => isNear(other, play))) {
    if (!play.oneShot && other.place !== play.place) steps.push(other);
    else if (isOtherPart(other, play)) parts.push(other);
    else repeated.add(other);
  }
  const [manySteps, manyParts] = [areShots(steps, play.calledAt), countRuns(parts) >= MOST_PARTS];
  for (const other of steps) if (manySteps || other.isRepeat) repeated.add(other);
  for (const other of parts) if (manyParts || other.isRepeat) repeated.add(other);
  const [first] = repeated;

  // The notes of a sequence come in order. Once leads are seen not to, all that would overlap are repeats.
  const overlapping = older.filter(
    (other) =>
      (other.isRepeat || (!other.inSequence && !isNear(other, play))) &&
      (play.oneShot || other.place === play.place || other.isRepeat) &&
      Math.abs(other.lead - play.lead) < (other.lead < play.lead ? other : play).length,
  );
  play.isErratic =
    !play.inSequence &&
    play.at !== null &&
    ([...repeated].some(({ lead }) => lead >= play.lead) || overlapping.some(({ isErratic }) => isErratic));
  if (play.isErratic) for (const other of overlapping) repeated.add(other);

  const twins = alike.filter((other) => isTwin(other, play));
  if (twins.length >= MOST_TOGETHER) for (const twin of twins) repeated.add(twin);
  play.isRepeat = [...repeated].some((other) => !other.isCalledOff() && (other.inSequence || !play.inSequence));
  play.lead = play.isRepeat && first ? first.lead : play.askedLead;
  return [...repeated];
}
