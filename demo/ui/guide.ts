import type { Mode, Soundscape } from '../audio/soundscape.js';
import type { Thing, Things } from '../view/things.js';
import { element, setText } from './dom.js';
import { belongsToControl } from './walker.js';

const MODES: Mode[] = ['centre', 'nearest', 'volume'];

const EXPLANATIONS: Record<Mode, string> = {
  centre: 'What an ordinary panner gives: all of the sound comes from one spot.',
  nearest: 'The right level and direction, but still as narrow as a tap.',
  volume: 'The whole shape sounds, as wide as it looks, from a single voice.',
};

/** The walk opens by playing the river in each mode. Seconds from its start. */
const INTRO: [until: number, mode: Mode][] = [
  [3.5, 'centre'],
  [7, 'nearest'],
  [12, 'volume'],
];

/** How much louder another thing must be to take the caption, and the seconds that a caption stays at least. */
const FOCUS_MARGIN = 1.25;
const FOCUS_HOLD = 2;

/** The A/B switch, and the caption that says what there is to hear. */
export class Guide {
  focus?: Thing;
  private mode: Mode = 'volume';
  private inIntro = false;
  private focusedAt = 0;

  constructor() {
    for (const [index, mode] of MODES.entries()) {
      element(mode).onclick = () => this.choose(mode);
      addEventListener('keydown', (event) => {
        const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
        if (event.code === `Digit${index + 1}` && plain && !belongsToControl(event)) this.choose(mode);
      });
    }
  }

  playIntro(): void {
    this.inIntro = true;
  }

  endIntro(): void {
    if (this.inIntro) this.choose('volume');
  }

  update(soundscape: Soundscape, things: Things, selected?: Thing): void {
    const now = soundscape.renderer.currentTime;
    if (this.inIntro) {
      const step = INTRO.find(([until]) => now - soundscape.startTime < until);
      if (step) this.mode = step[1];
      else this.endIntro();
    }
    soundscape.setMode(this.mode);
    element<HTMLInputElement>(this.mode).checked = true;

    const focus = selected ?? (this.inIntro ? things.named('river') : undefined) ?? this.loudest(soundscape, things);
    if (focus !== this.focus) this.focusedAt = now;
    this.focus = focus;

    element('caption').style.setProperty('--color', focus?.look.color ?? '');
    setText('subject', focus?.name ?? '');
    setText('remark', (this.mode === 'volume' && !this.inIntro && focus?.look.caption) || EXPLANATIONS[this.mode]);
  }

  private choose(mode: Mode): void {
    this.inIntro = false;
    this.mode = mode;
    element<HTMLInputElement>(mode).checked = true;
  }

  private loudest({ emitters, renderer }: Soundscape, things: Things): Thing | undefined {
    const current = things.named(this.focus?.name);
    if (current && renderer.currentTime - this.focusedAt < FOCUS_HOLD) return current;
    const score = (thing: Thing) => (emitters[thing.name].read()?.gain ?? 0) * (thing === current ? FOCUS_MARGIN : 1);
    return things.all.reduce((best, thing) => (best && score(best) >= score(thing) ? best : thing), current);
  }
}
