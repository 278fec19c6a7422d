import { checkKeys, checkNumber, wrongType } from '../common/check.js';
import { CREATE_GROUP, DISPOSE_GROUP, PAUSE, RESUME, SET_GROUP } from '../protocol/events.js';
import { GROUP_ENDED } from '../protocol/feedback.js';
import { AT_ONCE, MAX_GAIN, readTiming, SET_FADE, TIMING_KEYS } from './options.js';
import type { Session, Tenant } from './session.js';
import type { Emitter, Group, Timing } from './types.js';

export class GroupHandle implements Group, Tenant {
  readonly session: Session;
  readonly slot: number;
  readonly members: Set<Emitter> = new Set();
  usable = true;

  constructor(session: Session) {
    this.session = session;
    this.slot = session.admit(GROUP_ENDED, this);
    session.send(CREATE_GROUP, this.slot, AT_ONCE);
  }

  set(settings: { gain?: number }, options: Timing = {}): void {
    if (!this.usable) return;
    const { session } = this;
    checkKeys('settings', settings, ['gain']);
    const frames = readTiming(options, TIMING_KEYS, SET_FADE, session.config.sampleRate);
    if (settings.gain === undefined) return;
    const gain = checkNumber('gain', settings.gain, 0, MAX_GAIN);
    session.requireRoom(frames);
    session.send(SET_GROUP, this.slot, frames, [gain]);
  }

  pause(): void {
    if (this.usable) this.session.send(PAUSE, this.slot, AT_ONCE);
  }

  resume(): void {
    if (this.usable) this.session.send(RESUME, this.slot, AT_ONCE);
  }

  dispose(): void {
    if (!this.usable) return;
    for (const emitter of this.members) emitter.dispose();
    this.session.send(DISPOSE_GROUP, this.slot, AT_ONCE);
    this.session.lookOutFor(this);
    this.vacate();
  }

  vacate(): void {
    this.usable = false;
  }
}

export function checkGroup(group: unknown, session: Session): GroupHandle | null {
  if (group === undefined) return null;
  if (!(group instanceof GroupHandle)) throw wrongType('group', group, 'a group from renderer.createGroup()');
  if (group.session !== session) throw new TypeError('group belongs to another renderer. Create it on this one');
  if (!group.usable) throw new Error('group has been disposed. Create a new one');
  return group;
}
