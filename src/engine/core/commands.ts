// Hands each command to the function that has been registered for it, at once or when its time has come.

import { addressOf, fixed, recordAt, within } from '../../common/simd/record';
import { EVENTS_DONE, LATE_EVENTS } from '../../protocol/constants';
import { COMMAND_COUNT, type Command } from '../../protocol/kernel.generated';
import type { Readable } from './readable';
import {
  defer,
  nextCall,
  OF_BODY,
  releaseAssets,
  retire,
  review,
  type ScheduledEvent,
  type Timeline,
  takeDue,
} from './schedule';
import { deferInStandstill, isStanding } from './standstill';
import { count, time } from './state';

@unmanaged
class Handlers {
  /** By a command's `op`: what is called when it arrives, and for a timed one what is called when it is due. */
  onArrival: InlineArray<usize, typeof COMMAND_COUNT>;
  whenDue: InlineArray<usize, typeof COMMAND_COUNT>;
}

const handlers: Handlers = fixed<Handlers>();

/** For a command that acts on arrival. */
export function handle<Kind extends Command>(run: (command: Kind) => void): void {
  const op = changetype<Kind>(0).opcode;
  if (handlers.onArrival[op]) unreachable();
  handlers.onArrival[op] = changetype<usize>(run);
}

/** For a command that has a time. `receive` must `submit` it to a timeline, and `run` then carries it out. */
export function handleTimed<Kind extends Command>(
  receive: (command: Command) => void,
  run: (command: Kind) => void,
): void {
  handle<Kind>(changetype<(command: Kind) => void>(receive));
  handlers.whenDue[changetype<Kind>(0).opcode] = changetype<usize>(run);
}

/** Traps, in every build, if a command of the protocol has no handler. */
export function requireHandlers(): void {
  for (let op = 0; op < COMMAND_COUNT; op++) if (!handlers.onArrival[op]) unreachable();
}

/** @inline */
function call(handler: usize, command: Command): void {
  changetype<(command: Command) => void>(handler)(command);
}

/** @inline */
export function targetOf<Record>(command: Command): Record {
  return recordAt<Record>(command.target);
}

/** The body, voice or group that a command is for, unless that has ended. */
export function livingTargetOf(command: Command): Readable | null {
  const target = targetOf<Readable>(command);
  return target.id === 0 ? null : target;
}

/** The usual `receive`: the command waits on its target's own timeline. */
export function submitToTarget(command: Command): void {
  submit(livingTargetOf(command), command);
}

/** A command's time on a timeline's clock. @inline */
export function localTimeOf(command: Command, timeline: Timeline): f64 {
  return timeline.clock.now + (command.at > -Infinity ? command.at - time.now : 0);
}

/** Carries out a command that has just arrived, or has it wait. There is no timeline if its target has ended. */
export function submit(timeline: Timeline | null, command: Command): void {
  const timed = command.at > -Infinity;
  const waits = command.at > time.now;
  if (timeline) {
    if (timed && command.at < time.now) count(LATE_EVENTS, 1);
    command.at = localTimeOf(command, timeline);
    if (waits) {
      if (isStanding(timeline.clock)) deferInStandstill(timeline, command);
      else defer(timeline, command);
      return;
    }
    time.call = nextCall();
    carryOut(timeline, command);
  }
  releaseAssets(command);
  if (timed) count(EVENTS_DONE, 1);
}

/** Without a command it is the timeline's alarm that is due. */
function carryOut(timeline: Timeline, command: Command | null): void {
  if (command) call(handlers.whenDue[i32(command.op)], command);
  else timeline.onAlarm(timeline.owner);
  review(timeline);
}

/** Does all that is due. */
export function runDue(): void {
  for (let timeline = takeDue(); timeline; timeline = takeDue()) {
    // An alarm goes first: what it ends is over before the frame's commands.
    const event = timeline.alarm > timeline.clock.now || timeline.kind === OF_BODY ? timeline.nextEvent : null;
    const isDue = event !== null && changetype<ScheduledEvent>(event).key <= timeline.clock.now;
    if (isDue) time.call = timeline.agenda.pop<ScheduledEvent>().tie;
    carryOut(timeline, isDue ? changetype<ScheduledEvent>(event).command : null);
    if (isDue) retire(changetype<ScheduledEvent>(event));
  }
}

/** Ends the voices that run out with a block, so that this is known at once. What else is due is left for the next. */
export function endVoicesDue(): void {
  for (let timeline = takeDue(true); timeline; timeline = takeDue(true)) carryOut(changetype<Timeline>(timeline), null);
}

/** Carries out the whole commands among `length` doubles, and returns how many doubles those were. */
export function applyCommands(address: usize, length: i32): i32 {
  let done = 0;
  while (8 * (length - done) >= i32(offsetof<Command>())) {
    const command = within<Command>(address, 8 * done);
    if (done + i32(command.size) > length) break;
    done += i32(command.size);
    runDue();
    call(handlers.onArrival[i32(command.op)], command);
  }
  return done;
}

/** Where the numbers lie that follow a command which has no named fields, and their bytes. @inline */
export function dataOf(command: Command): usize {
  return addressOf(command) + offsetof<Command>();
}

/** @inline */
export function dataBytesOf(command: Command): usize {
  return 8 * usize(command.size) - offsetof<Command>();
}
