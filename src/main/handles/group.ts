import { checkKeys, checkName, wrongType } from '../../common/check.js';
import { AT_ONCE, type Frames } from '../../protocol/batch.js';
import { type Payload, unpack } from '../../protocol/records.js';
import { CHOICES, GROUP_SETTING_NAMES, GROUP_SETTINGS } from '../../protocol/settings.js';
import { Automation, type Pause } from '../automation.js';
import { KEPT } from '../beats.js';
import type { Readable, Session } from '../transport/session.js';
import type { RecordOwner } from '../transport/store.js';
import type { DuckOptions, Group, GroupOptions, GroupReading, GroupSettings, Timing } from '../types.js';
import { SET_FADE, STOP_FADE } from '../validate/options.js';
import { checkGain, checkSeconds } from '../validate/play.js';
import { checkSetting } from '../validate/settings.js';
import { type Cable, FADE_TIMEOUT, type Patchbay, requirePatchbay } from './patchbay.js';

const DUCK_KEYS = ['by', 'gain', 'attack', 'release', 'threshold'];

interface Duck {
  group: GroupHandle;
  by: GroupHandle;
  remove(): void;
}

export class GroupHandle implements Group, RecordOwner, Readable {
  readonly session: Session;
  readonly address: number;
  readonly id: number;
  readonly place: number;
  readonly name?: string;
  /** Its emitters and its child groups. */
  readonly members: Set<{ dispose(): void }> = new Set();
  usable = true;
  private readonly parent: GroupHandle | null;
  private readonly status: number;
  /** Those that lower it, and those that listen to it. */
  private readonly ducks = new Set<Duck>();
  private readonly patchbay: Patchbay | null;
  /** For the beats of what plays below it. There is none until it has been given a rate. */
  private rate?: Automation;
  private cable: Cable | null = null;
  private paused = false;
  /** The pauses and resumes that lie ahead, in order of their frames. */
  private readonly toggles: { at: number; pauses: boolean }[] = [];

  constructor(session: Session, patchbay: Patchbay | null, options: GroupOptions) {
    checkKeys('options', options, ['parent', 'name', ...GROUP_SETTING_NAMES]);
    this.parent = checkGroup('parent', options.parent, session);
    this.name = checkName(options.name);
    const settings = checkSettings(options);
    this.session = session;
    this.patchbay = patchbay;
    this.address = session.store.allocateRecord('group', this);
    this.id = ++session.lastId;
    this.status = session.statuses.take();
    this.place = session.statusPlace(this.status);
    this.parent?.members.add(this);
    const { id, place, parent } = this;
    session.send('createGroup', this.address, AT_ONCE, { id, place, parent: parent?.address });
    this.sendSettings(AT_ONCE, settings);
  }

  set(settings: GroupSettings, options: Timing = {}): void {
    if (!this.usable) return;
    checkKeys('settings', settings, GROUP_SETTING_NAMES);
    this.sendSettings(this.session.checkTiming(options, SET_FADE), checkSettings(settings));
  }

  pause(options: Timing = {}): void {
    if (this.usable) this.toggle(true, options);
  }

  resume(options: Timing = {}): void {
    if (this.usable) this.toggle(false, options);
  }

  /** The outermost of itself and the groups above it that is paused now. */
  get pausedBy(): GroupHandle | null {
    let outermost: GroupHandle | null = null;
    for (let group: GroupHandle | null = this; group !== null; group = group.parent) {
      if (group.isPausedItself()) outermost = group;
    }
    return outermost;
  }

  cancel(options: { at?: number } = {}): void {
    if (!this.usable) return;
    const { session } = this;
    const frames = session.checkTiming(options, 0, ['at']);
    session.send('cancelGroup', this.address, frames);
    const at = Math.max(frames.at, session.currentFrame);
    this.rate?.cancel(at, session.currentFrame);
    this.isPausedItself();
    this.toggles.length = this.toggles.findLastIndex((toggle) => toggle.at < at) + 1;
  }

  /** Its own rate and those above it, and the stretches from now on for which its clock is known to stand, in order. */
  get pace(): { rates: Automation[]; pauses: Pause[] } {
    const groups: GroupHandle[] = [];
    for (let group: GroupHandle | null = this; group; group = group.parent) groups.push(group);
    const holders = new Set(groups.filter((group) => group.isPausedItself()));
    const toggles = groups.flatMap((group) => group.toggles.map((toggle) => ({ ...toggle, group })));
    const pauses: Pause[] = [];
    let start = this.session.currentFrame;
    for (const { at, pauses: holds, group } of toggles.sort((a, b) => a.at - b.at)) {
      if (holds && holders.size === 0) start = at;
      if (holds) holders.add(group);
      else if (holders.delete(group) && holders.size === 0) pauses.push({ start, end: at });
    }
    return { rates: groups.flatMap(({ rate }) => rate ?? []), pauses };
  }

  duck(options: DuckOptions): () => void {
    const { session } = this;
    this.requireUsable('duck');
    checkKeys('options', options, DUCK_KEYS);
    const { gain = 0.25, attack = 0.05, release = 0.4, threshold = 0.001 } = options;
    const by = checkGroup('by', options.by ?? null, session) as GroupHandle;
    const fields = {
      group: this.address,
      by: by.address,
      gain: checkGain('gain', gain),
      attack: checkSeconds('attack', attack) * session.config.sampleRate,
      release: checkSeconds('release', release) * session.config.sampleRate,
      threshold: checkGain('threshold', threshold),
    };
    if (by.dependsOn(this)) {
      throw new RangeError(
        'by would make a cycle: it is this group, holds it, or is ducked by it. Duck by a group beside it',
      );
    }
    const address = session.store.allocateRecord('duck', { free() {} });
    const remove = (): void => {
      by.ducks.delete(duck);
      if (this.ducks.delete(duck) && session.open) session.send('removeDuck', address);
    };
    const duck: Duck = { group: this, by, remove };
    for (const group of [this, by]) group.ducks.add(duck);
    session.send('createDuck', address, AT_ONCE, fields);
    return remove;
  }

  connect(destination: object): () => void {
    this.requireUsable('connect');
    const patchbay = requirePatchbay(this.patchbay, 'group.connect', 'Render the group by itself instead');
    if (this.cable !== null) throw new Error('The group is connected already. Call what its connect() returned first');
    const cable = patchbay.plugOutput(destination);
    this.cable = cable;
    this.session.send('connectGroup', this.address, AT_ONCE, { output: cable.index });
    return () => {
      if (this.cable !== cable || !this.usable) return;
      this.cable = null;
      this.letGoOf(cable);
      this.session.send('connectGroup', this.address);
    };
  }

  read(): GroupReading {
    const reading = this.usable ? this.session.read(this) : null;
    if (reading === null) return { peak: 0, rms: 0, paused: false };
    const { peak, rms, state } = unpack('status', reading);
    return { peak, rms, paused: CHOICES.state[state] === 'paused' };
  }

  dispose(): void {
    if (!this.usable) return;
    // Sets visit what is added to them meanwhile, so this reaches all below, however deep, without recursion.
    const groups = new Set<GroupHandle>([this]);
    for (const group of groups) {
      for (const member of group.members) {
        if (member instanceof GroupHandle) groups.add(member);
        else member.dispose();
      }
    }
    for (const group of groups) group.end();
  }

  free(): void {
    this.usable = false;
    if (!this.session.open) this.cable?.unplug();
    this.session.statuses.release(this.status);
  }

  private toggle(pauses: boolean, options: Timing): void {
    const { session, toggles } = this;
    const frames = session.checkTiming(options, STOP_FADE);
    const at = Math.max(frames.at, session.currentFrame);
    session.send(pauses ? 'pauseGroup' : 'resumeGroup', this.address, frames);
    if (!pauses) session.heldPlays.expire(this, (at - session.currentFrame) / session.config.sampleRate);
    session.heldPlays.release();
    toggles.splice(toggles.findLastIndex((toggle) => toggle.at <= at) + 1, 0, { at, pauses });
    this.isPausedItself();
  }

  /** Also forgets the toggles that have been made. */
  private isPausedItself(): boolean {
    const { session, toggles } = this;
    while (toggles.length > 0 && toggles[0].at <= session.currentFrame) this.paused = toggles.splice(0, 1)[0].pauses;
    return this.paused;
  }

  /** Its sound fades out through the cable. An offline context has no moment at which that is known to be over. */
  private letGoOf(cable: Cable): void {
    cable.free();
    if (this.session.realTime) setTimeout(cable.unplug, FADE_TIMEOUT);
  }

  private sendSettings(frames: Frames, settings: Payload<'setGroup'>): void {
    const { session } = this;
    session.send('setGroup', this.address, frames, settings);
    if (settings.rate === undefined) return;
    const now = session.currentFrame;
    this.rate ??= new Automation(1);
    this.rate.set(
      { at: Math.max(frames.at, now), fade: frames.fade, to: settings.rate },
      now - KEPT * session.config.sampleRate,
    );
  }

  private end(): void {
    this.usable = false;
    this.parent?.members.delete(this);
    if (this.cable !== null) this.letGoOf(this.cable);
    for (const { remove } of this.ducks) remove();
    this.session.send('disposeGroup', this.address);
    this.session.lookOutFor(this);
  }

  /** Whether what comes out of this group changes with `other`'s gain. */
  private dependsOn(other: GroupHandle): boolean {
    const affected = new Set([other]);
    for (const group of affected) {
      if (group.parent !== null) affected.add(group.parent);
      for (const duck of group.ducks) affected.add(duck.group);
    }
    return affected.has(this);
  }

  private requireUsable(action: string): void {
    this.session.requireOpen(action);
    if (!this.usable) throw new Error(`Cannot ${action}: the group has been disposed. Create a new one`);
  }
}

function checkSettings(settings: GroupSettings): Payload<'setGroup'> {
  const given = GROUP_SETTING_NAMES.filter((name) => settings[name] !== undefined);
  return Object.fromEntries(
    given.map((name) => [
      name,
      checkSetting(name, settings[name], GROUP_SETTINGS[name].least, GROUP_SETTINGS[name].most),
    ]),
  );
}

export function checkGroup(field: string, group: unknown, session: Session): GroupHandle | null {
  if (group === undefined) return null;
  if (!(group instanceof GroupHandle)) throw wrongType(field, group, 'a group from renderer.createGroup()');
  if (group.session !== session) throw new TypeError(`${field} belongs to another renderer. Create it on this one`);
  if (!group.usable) throw new Error(`${field} has been disposed. Create a new one`);
  return group;
}
