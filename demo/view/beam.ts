import {
  CylinderGeometry,
  DoubleSide,
  Group,
  Mesh,
  MeshBasicMaterial,
  RingGeometry,
  SphereGeometry,
  Vector3,
} from 'three';
import type { EmitterReading } from 'volumetric-audio';
import { UP } from '../level/pose.js';

const ARC_SEGMENTS = 72;
const INDICES_PER_SEGMENT = 6;

/** Gains below this are not drawn, unless they are in focus. */
const FAINTEST = 0.05;

/** Seconds from one pulse to the next. */
const PULSE_PERIOD = 0.9;

/** What is heard of one emitter: the path that its sound takes to the listener, and an arc as wide as it sounds. */
export class Beam extends Group {
  private readonly material: MeshBasicMaterial;
  private readonly ball = new SphereGeometry(1, 12, 8);
  private readonly rod = new CylinderGeometry(1, 1, 1, 5, 1, true).translate(0, 0.5, 0);
  private readonly legs: Record<'corner' | 'line' | 'pulse', Mesh>[] = [];
  private readonly arc: Mesh;

  constructor(color: string) {
    super();
    this.material = new MeshBasicMaterial({ color, transparent: true, depthTest: false, side: DoubleSide, fog: false });
    this.arc = new Mesh(new RingGeometry(0.87, 1, ARC_SEGMENTS).rotateX(-Math.PI / 2), this.material);
    this.add(this.arc);
    this.renderOrder = 2;
  }

  update(time: number, reading: EmitterReading | null, head: Vector3, inFocus: boolean): void {
    const gain = reading ? reading.gain * reading.shadowGain : 0;
    this.visible = gain > (inFocus ? 0 : FAINTEST);
    if (!reading || !this.visible) return;
    const strength = Math.min(1, Math.sqrt(gain));
    const bends = reading.path.length > 2;
    // A path that bends is the news, however quiet it is.
    const weight = inFocus && bends ? Math.max(0.8, strength) : strength;
    this.material.opacity = Math.max(inFocus ? 0.35 : 0, Math.min(1, 1.5 * weight - 0.2));

    const points = [...reading.path.slice(0, -1).map((point) => new Vector3(...point)), head];
    while (this.legs.length < points.length - 1) this.addLeg();
    for (const [index, { corner, line, pulse }] of this.legs.entries()) {
      const [from, to] = points.slice(index);
      corner.visible = line.visible = to !== undefined;
      pulse.visible = line.visible && inFocus && bends;
      if (!to) continue;
      corner.position.copy(from);
      corner.scale.setScalar((index === 0 ? 1 : 0.7) * (0.14 + 0.16 * weight));
      const thickness = 0.015 + 0.04 * weight;
      line.position.copy(from);
      line.scale.set(thickness, from.distanceTo(to), thickness);
      line.quaternion.setFromUnitVectors(UP, to.clone().sub(from).normalize());
      pulse.position.lerpVectors(from, to, (time / PULSE_PERIOD) % 1);
    }

    const way = (points.at(-2) ?? head).clone().sub(head);
    const segments = Math.max(2, Math.round(reading.width * ARC_SEGMENTS));
    this.arc.geometry.setDrawRange(0, segments * INDICES_PER_SEGMENT);
    this.arc.position.copy(head);
    this.arc.scale.setScalar(0.7 + 1.2 * strength);
    this.arc.rotation.y = Math.atan2(-way.z, way.x) - (Math.PI * segments) / ARC_SEGMENTS;
  }

  private addLeg(): void {
    const [corner, line, pulse] = [this.ball, this.rod, this.ball].map((geometry) => new Mesh(geometry, this.material));
    pulse.scale.setScalar(0.13);
    this.legs.push({ corner, line, pulse });
    this.add(corner, line, pulse);
  }
}
