import { LISTENER_ID } from '../protocol/feedback.js';
import { Body } from './body.js';
import type { Stage } from './stage.js';
import { Timed } from './time.js';

const jump = new Timed();

/** Whatever happens to the listener happens to how every emitter sounds. */
export class Listener extends Body {
  constructor(stage: Stage) {
    super(stage);
    this.id = LISTENER_ID;
    this.place = 0;
  }

  fire(): void {}

  crossOver(timed: Timed): void {
    const { emitters } = this.stage;
    jump.fade = timed.fade;
    for (let slot = 1; slot < emitters.length; slot++) {
      jump.time = timed.time - emitters[slot].clock.lag;
      emitters[slot].crossOver(jump);
    }
  }

  redirect(): void {
    const { stage } = this;
    stage.hearing.viewpoints.forget();
    stage.allDue = true;
  }
}
