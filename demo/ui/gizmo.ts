import { Object3D } from 'three';
import { TransformControls, type TransformControlsMode } from 'three/addons/controls/TransformControls.js';
import type { Emitter } from 'volumetric-audio';
import { applyPose, type Pose, readPose } from '../level/pose.js';
import type { Stage } from '../view/stage.js';

interface GizmoEvents {
  onGrab(): void;
  onRelease(from: Pose, to: Pose): void;
}

/** Handles that ride on an emitter. While one is dragged, the emitter follows it instead. */
export class Gizmo {
  private readonly controls: TransformControls;
  private readonly handle = new Object3D();
  private emitter?: Emitter;

  constructor({ scene, camera, canvas }: Stage, { onGrab, onRelease }: GizmoEvents) {
    this.controls = new TransformControls(camera, canvas);
    scene.add(this.handle, this.controls.getHelper());
    let from: Pose;
    this.controls.addEventListener('mouseDown', () => {
      from = readPose(this.handle);
      this.emitter?.setTransform(from);
      onGrab();
    });
    this.controls.addEventListener('objectChange', () => this.emitter?.setTransform(readPose(this.handle)));
    this.controls.addEventListener('mouseUp', () => onRelease(from, readPose(this.handle)));
  }

  get dragging(): boolean {
    return this.controls.dragging;
  }

  setMode(mode: TransformControlsMode): void {
    this.controls.setMode(mode);
  }

  attach(emitter?: Emitter): void {
    this.emitter = emitter;
    if (emitter) this.controls.attach(this.handle);
    else this.controls.detach();
  }

  update(): void {
    const pose = this.emitter?.read();
    if (pose && !this.dragging) applyPose(this.handle, pose);
  }
}
