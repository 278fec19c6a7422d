import type { BaseRenderer, Clip, Emitter } from 'volumetric-audio';
import { ISLAND_RADIUS } from '../level/shapes.js';
import { seededRandom, TAU } from '../sounds/loop.js';

const random = seededRandom(7);

/** Where each cricket sits, for both its sound and its picture. */
export const cricketPlaces = Array.from({ length: 5000 }, () => {
  const [angle, reach] = [random(0, TAU), (ISLAND_RADIUS - 1) * Math.sqrt(random(0, 1))];
  return [reach * Math.cos(angle), random(0.3, 1), reach * Math.sin(angle)];
});

/** Thousands of emitters, all playing. The renderer mixes the loudest, and keeps the rest in time. */
export class Crowd {
  private readonly crickets: Emitter[] = [];

  constructor(
    private readonly renderer: BaseRenderer,
    private readonly clip: Clip,
  ) {}

  resize(count: number): void {
    for (const cricket of this.crickets.splice(count)) cricket.dispose();
    for (const position of cricketPlaces.slice(this.crickets.length, count)) {
      const cricket = this.renderer.createEmitter({
        position,
        gain: 0.3,
        distanceModel: 'tapered',
        maxDistance: 12,
        priority: -1,
      });
      cricket.play(this.clip, {
        loop: true,
        offset: random(0, this.clip.duration),
        rate: random(0.8, 1.15),
        fade: 0.2,
      });
      this.crickets.push(cricket);
    }
  }
}
