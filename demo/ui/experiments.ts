import type { Clip } from 'volumetric-audio';
import { loopNamed } from '../audio/clips.js';
import { Crowd } from '../audio/crowd.js';
import type { LiveAudio } from '../audio/live.js';
import { AT_HALL } from '../level/walk.js';
import type { Project } from '../project/index.js';
import type { View } from '../view/index.js';
import { attempt, element, onPress, say, setText } from './dom.js';

const FREEZE_MILLISECONDS = 2000;

/** The things to try. None of them changes the scene. */
export class Experiments {
  private musicIsOn = true;

  static async create(audio: LiveAudio, project: Project, view: View): Promise<Experiments> {
    const [cricket, clap] = await Promise.all(
      (['cricket', 'clap'] as const).map((name) => audio.renderer.createClip(loopNamed(name))),
    );
    return new Experiments(audio, project, view, new Crowd(audio.renderer, cricket), clap);
  }

  private constructor(
    audio: LiveAudio,
    private readonly project: Project,
    view: View,
    crowd: Crowd,
    clap: Clip,
  ) {
    onPress('clap', () => {
      const { position } = view.avatar;
      audio.renderer.playOneShot(clap, { position, group: project.soundscape.loaded.groups.calls });
    });
    onPress('visit', () => project.tour.resume(AT_HALL));
    onPress('door', () => this.toggleDoor());
    onPress('freeze', freeze);
    onPress('mute', () => {
      const muted = element('mute').textContent === 'Mute';
      audio.mute(muted);
      setText('mute', muted ? 'Unmute' : 'Mute');
    });
    onPress('tune', () => {
      this.musicIsOn = !this.musicIsOn;
      this.applyMusic();
    });
    project.addEventListener('load', () => this.musicIsOn || this.applyMusic());
    element('crowd').oninput = () => {
      const count = element<HTMLInputElement>('crowd').valueAsNumber;
      setText('crowd-count', count.toLocaleString('en'));
      view.showCrickets(count);
      attempt(() => crowd.resize(count));
    };
  }

  toggleDoor(): void {
    const { tour } = this.project;
    tour.pause();
    tour.door.swing(!tour.door.isOpen);
  }

  update(): void {
    const { tour, scene } = this.project;
    for (const id of ['visit', 'door']) element<HTMLButtonElement>(id).disabled = !tour.door.body;
    setText('door', tour.door.isOpen ? 'Shut the door' : 'Open the door');
    element<HTMLButtonElement>('tune').disabled = !scene.groups?.music;
    setText('tune', this.musicIsOn ? 'Stop the music' : 'Play the music');
  }

  private applyMusic(): void {
    this.project.soundscape.loaded.groups.music?.[this.musicIsOn ? 'resume' : 'pause']({ fade: 0.3 });
  }
}

function freeze(): void {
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
