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

/** Gains below this are not drawn. */
const FAINTEST = 0.03;

/** What is heard of one emitter: a dot at its nearest point, a line to the listener, and an arc as wide as it sounds. */
export class Beam extends Group {
  private readonly material: MeshBasicMaterial;
  private readonly dot: Mesh;
  private readonly line: Mesh;
  private readonly arc: Mesh;

  constructor(color: string) {
    super();
    this.material = new MeshBasicMaterial({ color, transparent: true, depthTest: false, side: DoubleSide, fog: false });
    this.dot = new Mesh(new SphereGeometry(1, 12, 8), this.material);
    this.line = new Mesh(new CylinderGeometry(1, 1, 1, 5, 1, true).translate(0, 0.5, 0), this.material);
    this.arc = new Mesh(new RingGeometry(0.87, 1, ARC_SEGMENTS).rotateX(-Math.PI / 2), this.material);
    this.add(this.dot, this.line, this.arc);
    this.renderOrder = 2;
  }

  update(reading: EmitterReading | null, head: Vector3): void {
    this.visible = reading !== null && reading.gain > FAINTEST;
    if (!reading) return;
    const strength = Math.min(1, Math.sqrt(reading.gain));
    const nearest = new Vector3(...reading.nearestPoint);
    const way = nearest.clone().sub(head);
    this.material.opacity = Math.min(1, 1.5 * strength - 0.2);

    this.dot.position.copy(nearest);
    this.dot.scale.setScalar(0.14 + 0.16 * strength);

    const thickness = 0.015 + 0.04 * strength;
    this.line.position.copy(head);
    this.line.scale.set(thickness, way.length(), thickness);
    this.line.quaternion.setFromUnitVectors(UP, way.clone().normalize());

    const segments = Math.max(2, Math.round(reading.width * ARC_SEGMENTS));
    this.arc.geometry.setDrawRange(0, segments * INDICES_PER_SEGMENT);
    this.arc.position.copy(head);
    this.arc.scale.setScalar(0.7 + 1.2 * strength);
    this.arc.rotation.y = Math.atan2(-way.z, way.x) - (Math.PI * segments) / ARC_SEGMENTS;
  }
}
