import type { Form } from '../geometry/form.js';
import { reviveShape, type ShapeData } from '../geometry/shapes/index.js';
import {
  ANIMATE,
  BATCH_HEADER,
  CANCEL,
  CREATE_EMITTER,
  CREATE_GROUP,
  CREATE_GROUP_SLOT,
  DISPOSE_EMITTER,
  EVENT_AT,
  EVENT_FADE,
  EVENT_HEADER,
  EVENT_OP,
  EVENT_SIZE,
  EVENT_TARGET,
  LIVE,
  NONE,
  NOW,
  PLAY,
  PLAY_ADDRESS,
  PLAY_EMITTER,
  PLAY_FRAMES,
  PLAY_INPUT,
  SET_CURVE,
  SET_EMITTER,
  SET_SHAPE,
  SHARE,
  STOP,
  WATCH,
} from '../protocol/events.js';
import { TALLY_MASK } from '../protocol/feedback.js';
import type { FromWorker, Port, SharedBodies } from '../protocol/messages.js';
import type { Track } from '../protocol/track.js';
import { POINT } from './acoustics/point.js';
import { LiveChannel } from './live-channel.js';
import { Motion } from './motion/motion.js';
import { Cue, type Timeline } from './schedule.js';
import type { Stage } from './stage.js';

/** Decodes batches of events. Only those with attachments allocate, and they never come by the ring. */
export class Dispatcher {
  readonly live: LiveChannel;
  readonly workers: { channel: LiveChannel; port: Port }[] = [];
  private readonly immediate = new Cue();
  private readonly stage: Stage;

  constructor(stage: Stage) {
    this.stage = stage;
    this.live = new LiveChannel(stage);
  }

  apply(batch: Float64Array, attachments: readonly unknown[]): void {
    const { stage } = this;
    for (let at = BATCH_HEADER; at < batch[0]; at += batch[at + EVENT_SIZE] | 0) {
      const op = batch[at + EVENT_OP] | 0;
      if (op === LIVE) {
        this.live.apply(batch, at + EVENT_HEADER);
        continue;
      }
      stage.schedule.run();
      const timed = batch[at + EVENT_AT] !== NOW;
      const cue = timed ? stage.schedule.take() : this.immediate;
      cue.op = op;
      cue.fade = batch[at + EVENT_FADE];
      cue.asked = timed ? batch[at + EVENT_AT] : stage.now.frame;
      const size = (batch[at + EVENT_SIZE] | 0) - EVENT_HEADER;
      for (let i = 0; i < size; i++) cue.payload[i] = batch[at + EVENT_HEADER + i];
      if (op === ANIMATE) cue.track = attachments[cue.payload[0]] as Track;
      else if (op === SET_EMITTER) attachSettings(cue, attachments);
      else if (op === SHARE) this.share(attachments[cue.payload[0]] as SharedBodies);

      const timeline = this.route(cue, batch[at + EVENT_TARGET] | 0);
      if (timeline !== null && this.deliver(cue, timeline)) continue;
      if (timed) stage.schedule.release(cue);
      else cue.form = cue.curve = cue.track = null;
    }
  }

  /** Finds the timeline that an event is for. There is none if its owner has ended, or if it is done with here. */
  private route(cue: Cue, slot: number): Timeline | null {
    const { stage } = this;
    const { op, payload } = cue;
    if (op <= WATCH) {
      const body = stage.bodyAt(slot);
      if (body.id === 0) return null;
      if (op !== WATCH) return body.motion;
      if (body.watch.rosterIndex < 0) stage.watched.add(body.watch);
    } else if (op === CREATE_EMITTER) {
      stage.emitters[slot].open(stage.groups[payload[CREATE_GROUP_SLOT] | 0], payload);
    } else if (op <= DISPOSE_EMITTER) {
      if (stage.emitters[slot].id !== 0) return stage.emitters[slot];
    } else if (op <= STOP) {
      const voice = stage.voices[slot];
      if (op === PLAY) this.openVoice(slot, payload);
      if (voice.inUse) return voice;
    } else if (op === CREATE_GROUP) {
      stage.groups[slot].open();
    } else if (op !== SHARE) {
      return stage.groups[slot];
    }
    return null;
  }

  private openVoice(slot: number, play: Float64Array): void {
    const { stage } = this;
    if (play[PLAY_INPUT] !== NONE) {
      stage.mixer.reclaim(play[PLAY_ADDRESS], 2 * play[PLAY_FRAMES]);
      stage.mixer.floats.fill(0, play[PLAY_ADDRESS], play[PLAY_ADDRESS] + 2 * play[PLAY_FRAMES]);
    }
    stage.voices[slot].open(stage.emitters[play[PLAY_EMITTER] | 0], play);
  }

  /** Fires a cue that is due, or else returns true and leaves it on the timeline's agenda. */
  private deliver(cue: Cue, timeline: Timeline): boolean {
    const { stage } = this;
    const { schedule, now } = stage;
    const waits = cue.asked > now.frame;
    if (cue.asked < now.frame) stage.late = (stage.late + 1) & TALLY_MASK;
    cue.time = Math.max(cue.asked, now.frame) - timeline.clock.lag;
    cue.asked -= timeline.clock.lag;
    if (cue.op === CANCEL && timeline instanceof Motion) {
      timeline.dropAfter(cue);
      if (!waits) while (timeline.agenda !== null) schedule.release(schedule.pop(timeline));
    }
    if (waits) schedule.push(timeline, cue);
    else timeline.fire(cue);
    schedule.review(timeline);
    // A ramp that is under way may have been aimed past the new cue.
    if (waits && timeline instanceof Motion && timeline.agenda === cue) timeline.mover.redirect();
    return waits;
  }

  private share({ port, slots }: SharedBodies): void {
    const worker = { channel: new LiveChannel(this.stage, slots), port };
    this.workers.push(worker);
    port.onmessage = ({ data }: { data: FromWorker }) => {
      if (data === 'ignored') {
        this.stage.ignored = (this.stage.ignored + 1) & TALLY_MASK;
      } else if (data === 'closed') {
        worker.channel.poll({ applied: 0 });
        this.workers.splice(this.workers.indexOf(worker), 1);
        port.close();
      } else if ('live' in data) {
        worker.channel.attach(data.live);
      } else {
        worker.channel.applyFrame(data);
      }
    };
  }
}

function attachSettings(cue: Cue, attachments: readonly unknown[]): void {
  const { payload } = cue;
  if (payload[SET_CURVE] !== NONE) cue.curve = attachments[payload[SET_CURVE]] as Float64Array;
  if (payload[SET_SHAPE] !== NONE) cue.form = revive(attachments[payload[SET_SHAPE]] as ShapeData | null);
}

/** A point travels as `null`. */
function revive(data: ShapeData | null): Form {
  return data === null ? POINT : reviveShape(data);
}
