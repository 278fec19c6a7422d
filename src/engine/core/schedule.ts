// Commands that wait for their time. Each timeline keeps its own, to be paused or dropped as one.

import { addressOf, blank, fixed, within } from '../../common/simd/record';
import { EVENTS_DONE } from '../../protocol/constants';
import { ASSET_FIELDS, COMMAND_BYTES, type Command } from '../../protocol/kernel.generated';
import { aligned } from './arena';
import { assetAt, release } from './asset';
import type { Clock } from './clock';
import { type Heap, HeapNode } from './heap';
import type { Link, List } from './list';
import type { Spares } from './record';
import { count, time } from './state';

// What a timeline belongs to, as far as that decides the order within a frame, and how its owner is read.
export const OF_BODY = 0;
export const OF_VOICE = 1;
export const OF_GROUP = 2;
export const OF_OTHER = 3;

/** It must set the alarm anew. */
export type AlarmHandler = (owner: usize) => void;

/** A waiting command. Its key is its time on the timeline's clock, and its tie the order of the calls. */
@unmanaged
export class ScheduledEvent extends HeapNode {
  /** If it was called for in a standstill: its clock's time then, which moment of it that was, and the engine's frame that it named. */
  heldAt: f64;
  moment: f64;
  named: f64;
  /** The key of the first of the events that it has replaced, or its own. */
  firstKey: f64;
  held: Inline<Link>;

  /** @inline */
  get command(): Command {
    return within<Command>(addressOf(this), offsetof<ScheduledEvent>());
  }
}

export const EVENT_BYTES: usize = aligned(offsetof<ScheduledEvent>() + COMMAND_BYTES);

/** Its key is the engine's frame on which it is next due, or an earlier one if its clock has paused since. */
@unmanaged
export class Timeline extends HeapNode {
  /** When, on its clock, it is due though no event is. */
  alarm: f64;
  kind: i32;
  owner: usize;
  onAlarm: AlarmHandler;
  clock: Clock;
  agenda: Inline<Heap>;
  parking: Inline<Link>;
  /** The events that were called for while its clock stood, in the order of the calls. */
  held: Inline<List>;

  open(kind: i32, owner: usize, clock: Clock, onAlarm: AlarmHandler): void {
    this.kind = kind;
    this.onAlarm = onAlarm;
    this.owner = owner;
    this.clock = clock;
    this.alarm = Infinity;
  }

  /** @inline */
  get nextEvent(): ScheduledEvent | null {
    return changetype<ScheduledEvent | null>(this.agenda.top);
  }

  /** On its clock. @inline */
  get due(): f64 {
    return min(this.alarm, this.agenda.next);
  }
}

/** For a timeline that only holds events. */
export function noAlarm(_owner: usize): void {
  unreachable();
}

export const spareEvents: Spares = fixed<Spares>();
export const appointments: Heap = fixed<Heap>();
let calls: f64 = 0;

/** @inline */
export function nextCall(): f64 {
  return ++calls;
}

/** Call after any change to a timeline's agenda. */
export function review(timeline: Timeline): void {
  const due = timeline.due;
  const event = timeline.nextEvent;
  // On each frame voices end first, then come the other alarms, and then the events.
  const tie = timeline.kind === OF_VOICE && timeline.alarm === due ? -1 : event && event.key === due ? event.tie : 0;
  const clock = timeline.clock;
  // A paused clock's times lie ever further in the engine's past, where no appointment may be.
  if (due < Infinity && !clock.paused) appointments.file(timeline, due + clock.lag, tie);
  else appointments.remove(timeline);
  if (due < Infinity && clock.paused) clock.parked.add(timeline.parking, addressOf(timeline));
}

export function setAlarm(timeline: Timeline, alarm: f64): void {
  if (alarm === timeline.alarm) return;
  timeline.alarm = alarm;
  review(timeline);
}

/** Keeps a copy of a command whose `at` is on the timeline's clock. The caller's thread has supplied an event for it. */
export function defer(timeline: Timeline, command: Command): ScheduledEvent {
  const event = blank(spareEvents.take<ScheduledEvent>());
  assert(8 * command.size <= COMMAND_BYTES);
  memory.copy(addressOf(event.command), addressOf(command), 8 * usize(command.size));
  timeline.agenda.file(event, command.at, nextCall());
  review(timeline);
  return event;
}

/** A command holds the assets that were made for it until it has been carried out or dropped. */
export function releaseAssets(command: Command): void {
  for (let fields = load<u64>(ASSET_FIELDS + 8 * usize(command.op)); fields !== 0; fields &= fields - 1) {
    release(assetAt(load<f64>(addressOf(command) + 8 * usize(ctz(fields)))));
  }
}

export function retire(event: ScheduledEvent): void {
  releaseAssets(event.command);
  event.held.leave();
  spareEvents.put(event);
  count(EVENTS_DONE, 1);
}

const kept: Heap = fixed<Heap>();

/** Drops the events from a time of its clock on whose `op` is chosen. */
export function dropEvents(timeline: Timeline, from: f64, chooses: (op: i32) => bool): void {
  while (timeline.nextEvent) {
    const event = timeline.agenda.pop<ScheduledEvent>();
    if (event.key >= from && chooses(i32(event.command.op))) retire(event);
    else kept.file(event, event.key, event.tie);
  }
  timeline.agenda.top = kept.top;
  kept.top = null;
  review(timeline);
}

/** Drops all that waits. */
export function clear(timeline: Timeline): void {
  while (timeline.nextEvent) retire(timeline.agenda.pop<ScheduledEvent>());
  timeline.alarm = Infinity;
  timeline.parking.leave();
  appointments.remove(timeline);
}

/**
 * Takes the next timeline that is due, by time and then in the order of the calls. Review it afterwards.
 * With `endingsOnly` it leaves the heap as it is at the first that is no voice's alarm: its shape decides among equals.
 */
export function takeDue(endingsOnly: bool = false): Timeline | null {
  while (appointments.next <= time.now && !(endingsOnly && changetype<HeapNode>(appointments.top).tie >= 0)) {
    const timeline = appointments.pop<Timeline>();
    const clock = timeline.clock;
    if (clock.paused) clock.parked.add(timeline.parking, addressOf(timeline));
    else if (timeline.due > clock.now) review(timeline);
    else return timeline;
  }
  return null;
}

export function setPaused(clock: Clock, paused: bool): void {
  if (paused) clock.pausedAt = time.now;
  else clock.lag += time.now - clock.pausedAt;
  clock.paused = paused;
  while (clock.parked.size > 0) review(clock.parked.shift<Timeline>());
}
