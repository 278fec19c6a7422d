import { Quaternion } from 'three';
import type { Body } from 'volumetric-audio';
import { SWING } from '../level/hall.js';
import { poseOf, yaw } from '../level/pose.js';
import type { Soundscape } from './soundscape.js';

/** The obstacle named `door`, if the scene has one. It is shut in its first pose, and turns about its origin. */
export class Door {
  private swinging = { open: false, until: 0 };

  constructor(private readonly soundscape: Soundscape) {}

  get body(): Body | undefined {
    return this.soundscape.obstacles.handles.get('door');
  }

  /** Or on its way there. */
  get isOpen(): boolean {
    if (this.isSwinging) return this.swinging.open;
    const pose = this.body?.read();
    return Boolean(pose && new Quaternion(...pose.rotation).angleTo(this.rotationWhen(false)) > SWING.angle / 2);
  }

  swing(open: boolean): void {
    const from = this.body?.read()?.rotation;
    if (!from || (this.isSwinging && this.swinging.open === open)) return;
    this.swinging = { open, until: this.soundscape.renderer.currentTime + SWING.seconds };
    this.body?.animate([
      { time: 0, rotation: from },
      { time: SWING.seconds, rotation: this.rotationWhen(open) },
    ]);
  }

  private get isSwinging(): boolean {
    return this.soundscape.renderer.currentTime < this.swinging.until;
  }

  private rotationWhen(open: boolean): Quaternion {
    const shut = new Quaternion(...poseOf(this.soundscape.scene.obstacles?.door ?? {}).rotation);
    return shut.multiply(new Quaternion(...yaw(open ? SWING.angle : 0)));
  }
}
