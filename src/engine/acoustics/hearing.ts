import { NEAR_FIELD, Probe } from '../../geometry/form.js';
import { Pose } from '../../geometry/pose.js';
import { FLOAT, Vector } from '../../geometry/vector.js';
import { AIR, CONE_INNER, GAIN, OCCLUSION, SEND, SPREAD } from '../../protocol/events.js';
import type { EngineConfig } from '../../protocol/messages.js';
import type { Emitter } from '../emitter.js';
import { AIR_POLE, OCCLUSION_POLE, REVERB } from '../kernels/layout.js';
import type { Motion } from '../motion/motion.js';
import type { Instant } from '../time.js';
import { applyCone } from './cone.js';
import { hearWithHead } from './head.js';
import { Muffling, OCCLUSION_LOSS } from './muffling.js';
import { Arrival, type Placement, pan } from './placement.js';
import { Viewpoint, Viewpoints } from './viewpoint.js';

/** Works out how one emitter after another reaches the listener. Its fields describe the last one measured. */
export class Hearing {
  readonly pose: Pose = new Pose();
  readonly probe: Probe = new Probe();
  readonly arrival: Arrival = new Arrival();
  /** The emitter's gain times its group's. */
  gain: number = FLOAT;
  sendLevel: number = FLOAT;
  readonly listener: Motion;
  readonly viewpoints: Viewpoints;
  view: Viewpoint = new Viewpoint();
  /** Metres that the listener has covered, as of the last `followListener`. */
  walked: number = FLOAT;
  private readonly lastStep = new Vector();
  private readonly facingZ: number;
  private readonly config: EngineConfig;
  private readonly muffling: Muffling;

  constructor(config: EngineConfig, listener: Motion) {
    this.config = config;
    this.listener = listener;
    this.walked = 0;
    this.facingZ = config.leftHanded ? 1 : -1;
    this.viewpoints = new Viewpoints(listener, this.facingZ);
    this.muffling = new Muffling(config.sampleRate);
  }

  followListener(instant: Instant): void {
    const { position } = this.viewpoints.at(instant).pose;
    const x = position.x - this.lastStep.x;
    const y = position.y - this.lastStep.y;
    const z = position.z - this.lastStep.z;
    this.walked += Math.sqrt(x * x + y * y + z * z);
    this.lastStep.copy(position);
  }

  /** Finds the nearest point and the levels. */
  measure(emitter: Emitter, instant: Instant): void {
    const { pose, probe, arrival } = this;
    const { settings, group } = emitter;
    this.view = this.viewpoints.at(instant);
    const head = this.view.pose;
    if (settings.fading !== 0) settings.seek(instant, emitter.clock);
    if (group.gain.fading !== 0) group.gain.seek(instant, group.clock);
    const { values } = settings;
    emitter.motion.poseAt(instant, pose);
    probe.listener.x = head.position.x - pose.position.x;
    probe.listener.y = head.position.y - pose.position.y;
    probe.listener.z = head.position.z - pose.position.z;
    if (pose.rotation.w !== 1) pose.rotation.unrotate(probe.listener);
    probe.scale.copy(pose.scale);
    probe.falloff = emitter.law;
    emitter.form.findNearest(probe);
    emitter.law.attenuate(probe);
    arrival.level = 1 - OCCLUSION_LOSS * values[OCCLUSION];
    if (values[CONE_INNER] < 360) applyCone(values, probe, this.facingZ, arrival);
    this.sendLevel = values[SEND] === 0 ? 0 : values[SEND] * arrival.level * Math.sqrt(probe.gain);
    arrival.level *= probe.gain;
    this.gain = values[GAIN] * group.gain.values[0];
  }

  /** Follows `measure`. Unless the spread is 0, the probe must hold the shape's direction and width by now. */
  place(emitter: Emitter, out: Placement): void {
    const { probe, arrival } = this;
    const { right, forward } = this.view;
    const { direction } = arrival;
    const settings = emitter.settings.values;
    const { values } = out;
    const spread = emitter.wide ? settings[SPREAD] : 0;
    const narrow = (1 - spread) / Math.max(probe.distance, NEAR_FIELD);
    direction.x = (probe.nearest.x - probe.listener.x) * narrow;
    direction.y = (probe.nearest.y - probe.listener.y) * narrow;
    direction.z = (probe.nearest.z - probe.listener.z) * narrow;
    arrival.width = 0;
    if (spread > 0) {
      direction.x += probe.direction.x * spread;
      direction.y += probe.direction.y * spread;
      direction.z += probe.direction.z * spread;
      arrival.width = Math.max(0, probe.width) * spread;
    }
    if (this.pose.rotation.w !== 1) this.pose.rotation.rotate(direction);
    arrival.right = direction.x * right.x + direction.y * right.y + direction.z * right.z;
    if (this.config.headphones) {
      arrival.forward = direction.x * forward.x + direction.y * forward.y + direction.z * forward.z;
      hearWithHead(arrival, this.config.sampleRate, values);
    } else {
      pan(arrival, values);
    }
    values[REVERB] = this.sendLevel;
    if (settings[AIR] > 0 || settings[OCCLUSION] > 0) this.muffling.apply(settings, probe, values);
    else values[AIR_POLE] = values[OCCLUSION_POLE] = 0;
    out.gain = this.gain;
  }
}
