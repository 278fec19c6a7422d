import type { Pane } from 'tweakpane';
import { playFile } from '../audio/files.js';
import type { LiveAudio } from '../audio/live.js';
import type { Soundscape } from '../audio/soundscape.js';
import type { View } from '../view/index.js';
import type { Thing } from '../view/things.js';
import { attempt, element, onFiles, say } from './dom.js';
import { Gizmo } from './gizmo.js';
import { createInspector } from './inspector.js';

/** The selected emitter: its gizmo, its panel and its sound. */
export class Editor {
  selected?: Thing;
  readonly gizmo: Gizmo;
  private pane?: Pane;
  private readonly emitterList = element<HTMLSelectElement>('emitter');
  private readonly soundList = element<HTMLSelectElement>('sound');

  constructor(
    private readonly audio: LiveAudio,
    private readonly view: View,
    private soundscape: Soundscape,
    onGrab: () => void,
  ) {
    this.gizmo = new Gizmo(view.stage, {
      onGrab,
      onRelease: (from, to) => {
        this.withSelected((name) => this.soundscape.move(name, from, to));
        this.redrawShadows();
      },
    });
    for (const mode of ['translate', 'rotate', 'scale'] as const)
      element(mode).onclick = () => this.gizmo.setMode(mode);
    this.emitterList.onchange = () => this.select(view.things.named(this.emitterList.value));
    this.soundList.onchange = () => this.withSelected((name) => this.soundscape.play(name, this.soundList.value));
    element('microphone').onclick = () => this.withSelected((name) => this.useMicrophone(name));
    onFiles('choose-audio', 'audio-file', ([file]) => this.withSelected((name) => this.playFile(name, file)));
    addEventListener('keydown', ({ code }) => code === 'Escape' && this.select(undefined));
  }

  show(soundscape: Soundscape): void {
    this.soundscape = soundscape;
    const names = Object.keys(soundscape.emitters);
    this.emitterList.replaceChildren(new Option('None', ''), ...names.map((name) => new Option(name, name)));
    this.select(undefined);
  }

  select(thing: Thing | undefined): void {
    this.selected = thing;
    this.emitterList.value = thing?.name ?? '';
    this.gizmo.attach(thing && this.soundscape.emitters[thing.name]);
    element('selection').hidden = !thing;
    if (thing) element<HTMLDetailsElement>('panel').open = true;
    this.refresh();
  }

  async playFile(name: string, file: File): Promise<void> {
    await playFile(this.soundscape, name, file);
    say(`The ${name} now plays ${file.name}.`);
    this.refresh();
  }

  private async useMicrophone(name: string): Promise<void> {
    await this.audio.connectMicrophone(this.soundscape, name);
    say(`The ${name} now plays your microphone. Wear headphones, or it will feed back.`);
  }

  private async withSelected(action: (name: string) => unknown): Promise<void> {
    const { selected } = this;
    if (selected) await attempt(() => action(selected.name));
    this.refresh();
  }

  /** Once the picture has caught up with the sound. */
  private redrawShadows(): void {
    setTimeout(() => this.view.stage.redrawShadows(), 200);
  }

  private refresh(): void {
    this.pane?.dispose();
    this.pane = undefined;
    const { soundscape, soundList, selected } = this;
    if (!selected) return;
    this.pane = createInspector(element('inspector'), soundscape, selected.name, () => this.redrawShadows());
    const { clips, sounds } = soundscape.scene;
    soundList.replaceChildren(...Object.keys({ ...clips, ...sounds }).map((clip) => new Option(clip, clip)));
    soundList.value = soundscape.scene.emitters[selected.name].playbacks?.[0]?.clip ?? '';
    if (soundscape.hasMicrophone(selected.name)) {
      soundList.add(Object.assign(new Option('Microphone', '', true, true), { disabled: true }));
    }
  }
}
