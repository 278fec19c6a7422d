import { MathUtils, Vector3 } from 'three';
import type { Scene } from 'volumetric-audio/scene';
import { LiveAudio } from './audio/live.js';
import { Soundscape } from './audio/soundscape.js';
import type { Address } from './level/bodies.js';
import { headingOf, UP } from './level/pose.js';
import { isScene } from './project/files.js';
import { Project } from './project/index.js';
import { attempt, element, say } from './ui/dom.js';
import { Editor } from './ui/editor.js';
import { Experiments } from './ui/experiments.js';
import { Files } from './ui/files.js';
import { Guide } from './ui/guide.js';
import { updateMeters } from './ui/meters.js';
import { Panel } from './ui/panel.js';
import { Walker } from './ui/walker.js';
import type { View } from './view/index.js';
import type { Shot } from './view/stage.js';

const isEmitter = ({ section }: Address): boolean => section === 'emitters';

/** The page once it sounds: ties the controls to the sound and the picture. */
export class App {
  private readonly panel = new Panel();
  private readonly guide: Guide;
  private readonly editor: Editor;
  private readonly files: Files;
  private readonly walker: Walker;
  private cameraDistance = 25;

  static async start(view: View, level: Scene): Promise<App> {
    const audio = await LiveAudio.start();
    const project = new Project(await Soundscape.load(audio.renderer, level));
    return new App(audio, project, view, await Experiments.create(audio, project, view));
  }

  private constructor(
    private readonly audio: LiveAudio,
    readonly project: Project,
    private readonly view: View,
    private readonly experiments: Experiments,
  ) {
    const { canvas } = view.stage;
    for (const type of ['load', 'edit']) project.addEventListener(type, () => view.show(project.soundscape));
    view.show(project.soundscape);
    this.guide = new Guide(project, view.things);
    this.editor = new Editor(audio, project, view);
    this.files = new Files(project, () => {
      // The opening comparison is no choice of the visitor's.
      this.guide.endIntro();
      return this.guide.comparison;
    });
    this.walker = new Walker(canvas, {
      isBusy: () => this.editor.gizmo.dragging,
      onClick: (event) => this.click(event),
    });
    element('freeze').addEventListener('click', () => this.guide.endIntro());
    element('walk').addEventListener('click', () => project.tour.running && this.editor.select(undefined));
    this.guide.update();

    audio.renderer.onerror = (error) => say(`The sound has stopped: ${error.message}`, 'problem');
    audio.context.onstatechange = () => {
      element('wake').hidden = !audio.suspended;
    };
    // A browser lets the sound come back only on a click or a key.
    for (const type of ['click', 'keydown']) {
      addEventListener(type, () => audio.suspended && attempt(() => audio.context.resume()));
    }
    const zoom = ({ deltaY }: WheelEvent): void => {
      this.cameraDistance = MathUtils.clamp(this.cameraDistance * Math.exp(deltaY / 1000), 8, 90);
    };
    canvas.addEventListener('wheel', zoom, { passive: true });
  }

  /** Draws one frame's worth, and returns where the camera belongs. The sound does not depend on it. */
  update(time: number, seconds: number): Shot {
    const { audio, view, guide, editor, walker } = this;
    const { soundscape, tour } = this.project;
    const editing = this.panel.open === 'edit';
    if (!editing && editor.selected) editor.select(undefined);
    if (walker.walking) editor.lookAt = undefined;
    const selected = view.things.at(editor.selected);

    walker.update(tour, seconds);
    guide.update(selected);
    view.update(soundscape, { time, seconds, editing, selected, focus: guide.focus, ...guide.comparison });
    for (const part of [editor, this.experiments, this.files]) part.update();
    updateMeters(audio, soundscape, guide.focus && soundscape.hear(guide.focus));

    const heading = headingOf(view.avatar.quaternion.toArray());
    const ahead = new Vector3(0, 0, -3).applyAxisAngle(UP, heading).add(view.avatar.position);
    return { target: editor.lookAt ?? ahead, heading, distance: this.cameraDistance };
  }

  /** A scene replaces the level. Audio goes to the emitter that it is dropped on, or else the one in the caption. */
  async drop(event: DragEvent, files: File[]): Promise<void> {
    if (files.some(isScene)) return this.files.open(files);
    const under = event.target === this.view.stage.canvas ? this.view.pick(event, isEmitter) : undefined;
    const target = under ?? this.editor.selected ?? this.guide.focus;
    if (!target || !isEmitter(target)) throw new Error('Select an emitter for the sound, or drop it on one.');
    await this.editor.sounds.playFile(target.name, files[0]);
  }

  /** While editing, a click selects. Otherwise it works the door, or asks what an emitter is. */
  private click(event: PointerEvent): void {
    const editing = this.panel.open === 'edit';
    const thing = this.view.pick(event, (thing) => editing || isEmitter(thing) || thing.name === 'door');
    if (editing) this.editor.select(thing);
    else if (thing && isEmitter(thing)) this.guide.spotlight(thing);
    else if (thing) this.experiments.toggleDoor();
  }
}
