import { BufferGeometry, Float32BufferAttribute, Group, Points, PointsMaterial, Vector3 } from 'three';
import type { Scene } from 'volumetric-audio/scene';
import { EmitterHelper } from 'volumetric-audio/three';
import { cricketPlaces } from '../audio/crowd.js';
import type { Soundscape } from '../audio/soundscape.js';
import { applyPose, poseOf } from '../level/pose.js';
import { createAvatar } from './avatar.js';
import { Beam } from './beam.js';
import { Contours } from './contours.js';
import { createLandscape } from './landscape.js';
import { riverCurve } from './nature.js';
import type { Stage } from './stage.js';
import { discard, type Thing, Things } from './things.js';

/** In a scene of up to this many emitters, contours are ready before their thing comes into focus. */
const MEASURED_AHEAD = 32;

/** What is drawn over a thing. */
interface Marks {
  beam: Beam;
  outline: EmitterHelper;
  aroundShape: Contours;
  aroundCentre: Contours;
}

/** The level and what is heard in it. Everything that moves is posed from `read()`: the picture follows the sound. */
export class View {
  readonly avatar = createAvatar();
  things: Things;
  private overlays = new Group();
  private readonly marks = new Map<Thing, Marks>();
  private readonly crickets = new Points(
    new BufferGeometry().setAttribute('position', new Float32BufferAttribute(cricketPlaces.flat(), 3)),
    new PointsMaterial({ color: 0xe4ff8a, size: 0.22 }),
  );

  constructor(
    readonly stage: Stage,
    private readonly level: Scene,
  ) {
    const places = Object.values(level.emitters ?? {}).map((emitter) => new Vector3(...poseOf(emitter).position));
    const riverBed = riverCurve.getPoints(60).map((point) => point.add(places[0]));
    this.things = new Things(level);
    applyPose(this.avatar, poseOf(level.listener ?? {}));
    this.showCrickets(0);
    stage.scene.add(createLandscape(places, riverBed), this.things, this.avatar, this.crickets);
    stage.redrawShadows();
  }

  show({ scene, emitters }: Soundscape): void {
    discard(this.things);
    discard(this.overlays);
    this.things = new Things(scene);
    this.overlays = new Group();
    this.marks.clear();
    for (const thing of this.things.all) {
      const { shape = { type: 'point' } } = scene.emitters[thing.name];
      const { color } = thing.look;
      const marks = {
        beam: new Beam(color),
        outline: new EmitterHelper({ emitter: emitters[thing.name], shape }, color),
        aroundShape: new Contours(shape, color),
        aroundCentre: new Contours({ type: 'point' }, color),
      };
      this.overlays.add(...Object.values(marks));
      this.marks.set(thing, marks);
    }
    this.stage.scene.add(this.things, this.overlays);
    this.stage.redrawShadows();
  }

  showCrickets(count: number): void {
    this.crickets.geometry.setDrawRange(0, count);
  }

  /** Before the sound has started. */
  updateSilent(time: number): void {
    for (const thing of this.things.all) {
      const described = this.level.emitters?.[thing.name] ?? {};
      thing.update(time, poseOf(described), described);
    }
  }

  update(time: number, soundscape: Soundscape, focus?: Thing, selected?: Thing): void {
    const listener = soundscape.renderer.listener.read();
    if (listener) applyPose(this.avatar, { ...listener, scale: [1, 1, 1] });
    // The thing in focus goes first, as contours are measured one at a time.
    for (const thing of this.things.all.toSorted((a, b) => Number(b === focus) - Number(a === focus))) {
      const { beam, outline, aroundShape, aroundCentre } = this.marks.get(thing) as Marks;
      const described = soundscape.scene.emitters[thing.name];
      const reading = soundscape.emitters[thing.name].read();
      const pose = reading ?? poseOf(described);
      thing.update(time, pose, described);
      thing.label.element.classList.toggle('focus', thing === focus);
      thing.label.visible = thing === focus || thing.label.position.distanceTo(this.avatar.position) < 48;
      beam.update(reading, this.avatar.position);
      outline.visible = thing === selected || !thing.hasModel;
      aroundCentre.visible = thing === focus && soundscape.mode === 'centre';
      aroundShape.visible = thing === focus && soundscape.mode !== 'centre';
      if (aroundCentre.visible) aroundCentre.update(described, pose);
      if (thing === focus || this.things.all.length <= MEASURED_AHEAD) aroundShape.update(described, pose);
    }
  }
}
