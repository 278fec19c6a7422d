import { checkName } from '../../common/check.js';
import { AT_ONCE } from '../../protocol/batch.js';
import type { Session } from '../transport/session.js';
import type { RecordOwner } from '../transport/store.js';
import type { UnplacedOptions } from '../types.js';
import { STOP_FADE } from '../validate/options.js';
import { checkPan } from '../validate/play.js';
import { checkGroup, type GroupHandle } from './group.js';
import type { Origin, Sounding } from './voice.js';

export const UNPLACED_KEYS: readonly string[] = ['group', 'pan', 'name'];

export interface UnplacedPlan {
  group: GroupHandle | null;
  pan: number | undefined;
  name: string | undefined;
}

export function planUnplaced(session: Session, { group, pan, name }: UnplacedOptions): UnplacedPlan {
  return { group: checkGroup('group', group, session), pan: checkPan(pan), name: checkName(name) };
}

/** What music, an interface sound or a stream sounds from: an emitter with no place, which ends with its one voice. */
export class Unplaced implements Origin, RecordOwner {
  readonly session: Session;
  readonly address: number;
  readonly sounding: Set<Sounding> = new Set();
  readonly group: GroupHandle | null;
  readonly oneShot = true;
  readonly spot: string;
  private ended = false;

  constructor(session: Session, { group, pan }: UnplacedPlan) {
    this.session = session;
    this.group = group;
    this.spot = `${pan}`;
    this.address = session.store.allocateRecord('emitter', this);
    group?.members.add(this);
    session.send('createEmitter', this.address, AT_ONCE, { group: group?.address, oneShot: 1 });
    if (pan !== undefined) session.send('setEmitter', this.address, AT_ONCE, { pan });
  }

  dispose(): void {
    if (this.ended) return;
    const { session } = this;
    session.send('disposeEmitter', this.address, session.checkTiming({}, STOP_FADE));
    session.lookOutFor(this);
    this.free();
  }

  free(): void {
    this.ended = true;
    this.group?.members.delete(this);
    for (const sound of this.sounding) sound.finish();
  }
}
