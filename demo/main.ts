import { Vector3 } from 'three';
import { App } from './app.js';
import { prepareLoops } from './audio/clips.js';
import { createLevel } from './level/index.js';
import { attempt, element, say, setText } from './ui/dom.js';
import { View } from './view/index.js';
import { type Shot, Stage } from './view/stage.js';

/** Seconds. A longer frame, such as the freeze, counts as this long. */
const LONGEST_FRAME = 0.5;

function createStage(): Stage {
  try {
    return new Stage(element('stage'), element('labels'), element('clearing'));
  } catch (cause) {
    throw new Error('This page needs WebGL 2, which is missing or turned off in this browser.', { cause });
  }
}

/** The whole island, swaying slowly behind the start button. */
function overview(time: number): Shot {
  const sway = matchMedia('(prefers-reduced-motion)').matches ? 0 : 0.3 * Math.sin(time / 9);
  return { target: new Vector3(0, -18, 0), heading: sway, distance: 110 };
}

function run(): void {
  const level = createLevel();
  const view = new View(createStage(), level);
  const start = element<HTMLButtonElement>('start');
  let app: App | undefined;

  start.onclick = async () => {
    start.disabled = true;
    await attempt(async () => {
      app = await App.start(view, level);
      document.body.classList.add('playing');
      view.stage.canvas.focus();
    });
    start.disabled = false;
  };
  start.disabled = false;
  start.focus();

  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    const files = Array.from(event.dataTransfer?.files ?? []);
    if (files.length > 0) attempt(() => (app ? app.drop(event, files) : say('Start the sound first, then drop it.')));
  });

  let previous = 0;
  requestAnimationFrame(function draw(milliseconds) {
    requestAnimationFrame(draw);
    // Loading takes many turns of the event loop, and slow frames between them would draw it out.
    if (start.disabled || app?.project.loading) return;
    const time = milliseconds / 1000;
    const seconds = Math.min(LONGEST_FRAME, time - previous);
    previous = time;
    if (!app) view.updateSilent(time);
    view.stage.render(app?.update(time, seconds) ?? overview(time), seconds);
  });
  prepareLoops();
}

element('message').onclick = () => setText('message', '');
attempt(run);
