import { Group, type Vector3 } from 'three';
import type { Emitter } from 'volumetric-audio';
import { EmitterHelper } from 'volumetric-audio/three';
import type { Comparison } from '../audio/soundscape.js';
import { Beam } from './beam.js';
import { Contours } from './contours.js';
import type { Thing } from './things.js';

/** Contours take no account of obstacles, so they are not drawn for a listener who is in a deeper shadow than this. */
const LEAST_SHADOW_GAIN = 0.7;

interface State extends Pick<Comparison, 'mode' | 'walls'> {
  time: number;
  head: Vector3;
  inFocus: boolean;
  selected: boolean;
  /** Whether to have the contours ready before they are needed. */
  ahead: boolean;
}

/** What is drawn over an emitter: what is heard of it, its outline and its contours. */
export class Marks extends Group {
  private readonly beam: Beam;
  private readonly outline: EmitterHelper;
  private readonly aroundShape: Contours;
  private readonly aroundCentre: Contours;

  constructor(
    private readonly thing: Thing,
    readonly emitter: Emitter,
  ) {
    super();
    const { shape = { type: 'point' } } = thing.described;
    const { color } = thing.look;
    this.beam = new Beam(color);
    this.outline = new EmitterHelper({ emitter, shape }, color);
    this.aroundShape = new Contours(shape, color);
    this.aroundCentre = new Contours({ type: 'point' }, color);
    this.add(this.beam, this.outline, this.aroundShape, this.aroundCentre);
  }

  update({ time, head, mode, walls, inFocus, selected, ahead }: State): void {
    const reading = this.emitter.read();
    this.beam.update(time, reading, head, inFocus);
    this.outline.visible = selected;
    const inTheOpen = (reading?.shadowGain ?? 0) > LEAST_SHADOW_GAIN && !(walls && this.thing.look.indoors);
    const shown = selected || (inFocus && inTheOpen);
    this.aroundCentre.visible = shown && mode === 'centre';
    this.aroundShape.visible = shown && mode !== 'centre';
    if (!reading) return;
    if (this.aroundCentre.visible) this.aroundCentre.update(this.thing.described, reading);
    if (inFocus || ahead) this.aroundShape.update(this.thing.described, reading);
  }
}
