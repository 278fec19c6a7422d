import {
  FRAME_BATCH,
  FRAME_COUNT,
  FRAME_HEADER,
  LIVE_BODY,
  LIVE_FADE,
  LIVE_JUMP,
  LIVE_SERIAL,
  LIVE_SIZE,
  TripleBuffer,
} from '../protocol/live.js';
import type { Body } from './body.js';
import { Glide } from './motion/glide.js';
import type { Stage } from './stage.js';
import { Timed } from './time.js';

const jump = new Timed();

/** The live transforms of one thread, from its triple buffer or from messages. */
export class LiveChannel {
  private buffer: TripleBuffer | null = null;
  /** Whether the buffer's frame is yet to be applied. */
  private holding = false;
  private readonly glide: Glide;
  private readonly stage: Stage;
  /** For a worker: the bodies that it names by index, their ids when shared, and the last serial seen for each. */
  private readonly shared: { bodies: Body[]; ids: Float64Array; seen: Float64Array } | null = null;

  constructor(stage: Stage, slots?: number[]) {
    this.stage = stage;
    this.glide = new Glide(stage.config.sampleRate);
    if (slots === undefined) return;
    const bodies = slots.map((slot) => stage.bodyAt(slot));
    this.shared = { bodies, ids: Float64Array.from(bodies, (body) => body.id), seen: new Float64Array(slots.length) };
  }

  attach(memory: ArrayBufferLike): void {
    this.buffer = new TripleBuffer(memory, 'reader');
  }

  /** Applies the newest frame, unless it follows events that are still on their way. */
  poll(batches: { applied: number }): void {
    const { buffer } = this;
    if (buffer === null) return;
    // A held frame must go first, since the writer takes it for seen.
    for (let turn = 0; turn < 2 && (this.holding || buffer.take()); turn++) {
      this.holding = buffer.frame[FRAME_BATCH] > batches.applied;
      if (this.holding) return;
      this.applyFrame(buffer.frame);
    }
  }

  applyFrame(frame: Float64Array): void {
    for (let i = 0; i < frame[FRAME_COUNT]; i++) this.apply(frame, FRAME_HEADER + i * LIVE_SIZE);
  }

  apply(record: Float64Array, at: number): void {
    const { stage, shared, glide } = this;
    const index = record[at + LIVE_BODY] | 0;
    const body = shared === null ? stage.bodyAt(index) : shared.bodies[index];
    const seen = shared === null ? body.seen : shared.seen[index];
    const serial = record[at + LIVE_SERIAL];
    if (serial <= seen || body.place < 0 || (shared !== null && shared.ids[index] !== body.id)) return;
    if (shared === null) body.seen = serial;
    else shared.seen[index] = serial;

    stage.schedule.run();
    const newborn = body.bornAt === stage.rendered;
    const jumps = record[at + LIVE_JUMP] > seen;
    if (jumps) {
      jump.time = stage.now.frame - body.clock.lag;
      jump.fade = record[at + LIVE_FADE];
      body.crossOver(jump);
    }
    glide.notice(stage.now);
    body.motion.follow(record, at, newborn || jumps ? null : glide);
    body.redirect();
  }
}
