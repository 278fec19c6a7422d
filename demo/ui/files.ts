import { toWav } from '../../src/scene/audio/write-wav.js';
import { renderWalk } from '../audio/render-walk.js';
import type { Comparison } from '../audio/soundscape.js';
import { isScene, readScene, saveScene } from '../project/files.js';
import type { Project } from '../project/index.js';
import { download, element, onFiles, onPress, say, showProgress } from './dom.js';

/** Opening, saving and exporting, and the warnings that keep unsaved edits. */
export class Files {
  private opening?: AbortController;

  constructor(
    private readonly project: Project,
    /** How the visitor has chosen to listen. */
    comparison: () => Comparison,
  ) {
    onPress('save', () => this.save());
    onPress('export', () => this.export(comparison()));
    onFiles('open', 'scene-file', (files) => this.open(files));
    addEventListener('beforeunload', (event) => project.history.unsaved && event.preventDefault());
  }

  update(): void {
    element('save').classList.toggle('unsaved', this.project.history.unsaved);
  }

  async open(files: File[]): Promise<void> {
    const file = files.find(isScene) ?? files[0];
    this.opening?.abort();
    this.opening = new AbortController();
    const { signal } = this.opening;
    const replace = async (): Promise<void> => {
      const scene = await readScene(file, files, signal);
      signal.throwIfAborted();
      // Asked last, since edits may have been made while the file was read.
      if (this.project.history.unsaved && !confirm(`Open ${file.name}, and lose the edits that are not saved?`)) return;
      await this.project.open(scene);
      say(`Opened ${file.name}.`);
    };
    await showProgress(`Opening ${file.name}…`, replace()).catch((cause: Error) => {
      signal.throwIfAborted();
      throw new Error(`${file.name} could not be opened: ${cause.message}`, { cause });
    });
  }

  private async save(): Promise<void> {
    const { scene, history } = this.project;
    const file = await showProgress('Saving…', saveScene(scene));
    download(file, file.name);
    history.saved = scene;
    const hint = file.name.endsWith('.zip')
      ? ', as its sounds are too large for one file. Unpack it for the command'
      : '';
    say(`Saved ${file.name}${hint}.`);
  }

  private async export(comparison: Comparison): Promise<void> {
    const walk = await renderWalk(this.project.scene, comparison, (share) =>
      say(`Rendering the walk: ${Math.round(100 * share)} %`, 'progress'),
    );
    download(toWav(walk), 'walk.wav');
    const limited = walk.channels.some((channel) => channel.some((sample) => Math.abs(sample) > 0.999));
    say(`Saved walk.wav.${limited ? ' Its loudest moments were turned down, so that they do not clip.' : ''}`);
  }
}
