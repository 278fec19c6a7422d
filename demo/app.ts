import { MathUtils, Vector3 } from 'three';
import type { Scene } from 'volumetric-audio/scene';
import { loopNamed } from './audio/clips.js';
import { Crowd } from './audio/crowd.js';
import { exportWalk, readScene, saveScene } from './audio/files.js';
import { LiveAudio } from './audio/live.js';
import { Soundscape } from './audio/soundscape.js';
import { headingOf, UP } from './level/pose.js';
import { attempt, download, element, onFiles, say, setText } from './ui/dom.js';
import { Editor } from './ui/editor.js';
import { Guide } from './ui/guide.js';
import { updateMeters } from './ui/meters.js';
import { Walker } from './ui/walker.js';
import type { View } from './view/index.js';
import type { Shot } from './view/stage.js';
import type { Thing } from './view/things.js';

const FREEZE_MILLISECONDS = 2000;

/** The page once it sounds: ties the controls to the sound and the picture. */
export class App {
  /** Whether a scene is being opened. */
  loading = false;
  private readonly guide = new Guide();
  private readonly editor: Editor;
  private readonly walker: Walker;
  private cameraDistance = 25;

  static async start(view: View, level: Scene): Promise<App> {
    const audio = await LiveAudio.start();
    const crowd = new Crowd(audio.renderer, await audio.renderer.createClip(loopNamed('cricket')));
    return new App(audio, view, crowd, await Soundscape.load(audio.renderer, level));
  }

  private constructor(
    private readonly audio: LiveAudio,
    private readonly view: View,
    crowd: Crowd,
    private soundscape: Soundscape,
  ) {
    const { canvas } = view.stage;
    this.editor = new Editor(audio, view, soundscape, () => this.walker.takeOver());
    this.walker = new Walker(audio.renderer.listener, canvas, {
      isBusy: () => this.editor.gizmo.dragging,
      onClick: (event) => this.editor.select(this.thingAt(event)),
    });
    this.show(soundscape);
    this.guide.playIntro();
    this.guide.update(soundscape, view.things);

    audio.renderer.onerror = (error) => say(`The sound has stopped: ${error.message}`, 'problem');
    setInterval(() => this.soundscape.updateOcclusion(), 100);

    element('labels').onclick = (event) => this.editor.select(this.thingAt(event));
    element('walk').onclick = () => this.toggleWalk();
    element('mute').onclick = () => setText('mute', audio.toggleMute() ? 'Unmute' : 'Mute');
    element('freeze').onclick = () => this.freeze();
    element('save').onclick = () => attempt(async () => download(await saveScene(this.soundscape), 'scene.json'));
    element('export').onclick = () => this.export();
    onFiles('open', 'scene-file', (files) => this.open(files));
    element('crowd').oninput = () => {
      const count = element<HTMLInputElement>('crowd').valueAsNumber;
      setText('crowd-count', count.toLocaleString('en'));
      view.showCrickets(count);
      attempt(() => crowd.resize(count));
    };
    const zoom = ({ deltaY }: WheelEvent): void => {
      this.cameraDistance = MathUtils.clamp(this.cameraDistance * Math.exp(deltaY / 1000), 8, 90);
    };
    canvas.addEventListener('wheel', zoom, { passive: true });
  }

  /** Draws one frame's worth, and returns where the camera belongs. The sound does not depend on it. */
  update(time: number, seconds: number): Shot {
    const { audio, view, guide, editor, walker, soundscape } = this;
    walker.update(seconds);
    if (!walker.guided) guide.endIntro();
    guide.update(soundscape, view.things, editor.selected);
    view.update(time, soundscape, guide.focus, editor.selected);
    editor.gizmo.update();
    updateMeters(audio, guide.focus && soundscape.emitters[guide.focus.name].read());
    setText('walk', walker.guided ? 'Stop the walk' : 'Guided walk');

    const heading = headingOf(view.avatar.quaternion.toArray());
    const target = new Vector3(0, 0, -3).applyAxisAngle(UP, heading).add(view.avatar.position);
    return { target, heading, distance: this.cameraDistance };
  }

  /** A scene replaces the level. Audio goes to the thing under the pointer, or else to the one in focus. */
  async drop(event: DragEvent, files: File[]): Promise<void> {
    if (files.some(isScene)) return this.open(files);
    const thing = this.thingAt(event) ?? this.guide.focus;
    if (thing) await this.editor.playFile(thing.name, files[0]);
  }

  private thingAt(event: MouseEvent): Thing | undefined {
    const { things, stage } = this.view;
    const label = (event.target as Element).closest<HTMLElement>('.label');
    return label ? things.named(label.dataset.name) : things.pick(stage.rayAt(event));
  }

  private show(soundscape: Soundscape): void {
    this.soundscape = soundscape;
    this.view.show(soundscape);
    this.editor.show(soundscape);
    this.walker.guided = true;
  }

  private toggleWalk(): void {
    if (this.walker.guided) {
      this.walker.takeOver();
    } else {
      this.soundscape.restartWalk();
      this.walker.guided = true;
      this.editor.select(undefined);
      this.guide.playIntro();
    }
  }

  /** The scene that is playing stays until the new one has loaded. */
  private async open(files: File[]): Promise<void> {
    const file = files.find(isScene) ?? files[0];
    this.loading = true;
    say(`Opening ${file.name}…`);
    const next = await readScene(file, files)
      .then((scene) => this.soundscape.loadNext(scene))
      .catch((cause: Error) => {
        throw new Error(`${file.name} could not be opened: ${cause.message}`, { cause });
      })
      .finally(() => {
        this.loading = false;
      });
    this.soundscape.dispose();
    this.guide.endIntro();
    this.show(next);
    say(`Opened ${file.name}.`);
  }

  private async export(): Promise<void> {
    const button = element<HTMLButtonElement>('export');
    button.disabled = true;
    await attempt(async () => {
      // The opening comparison is no choice of the visitor's, so it must not decide the mode.
      this.guide.endIntro();
      this.guide.update(this.soundscape, this.view.things);
      const wav = await exportWalk(this.soundscape, (share) => say(`Rendering the walk: ${Math.round(100 * share)} %`));
      download(wav, 'walk.wav');
      say('Saved walk.wav.');
    });
    button.disabled = false;
  }

  private freeze(): void {
    this.guide.endIntro();
    say('The main thread is frozen. Listen: the sound keeps moving.');
    // After the next frame, so that the message is on the screen.
    requestAnimationFrame(() =>
      setTimeout(() => {
        const end = performance.now() + FREEZE_MILLISECONDS;
        while (performance.now() < end);
        say('The picture stood still for 2 s, and the audio thread carried on.');
      }, 50),
    );
  }
}

function isScene({ name }: File): boolean {
  return /\.jsonc?$/i.test(name);
}
