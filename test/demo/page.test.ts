import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { build, createServer } from 'vite';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { createOfflineRenderer } from 'volumetric-audio/offline';
import { loadScene, parseScene } from 'volumetric-audio/scene';
import { toWav } from '../../demo/audio/wav.js';
import { createLevel } from '../../demo/level/index.js';
import { filter, noise, rms, seededRandom } from '../../demo/sounds/loop.js';
import { ROOT } from '../../scripts/paths.js';
import { MIXER } from '../scene/mixer-fixture.js';
import { launchChromium, type Site, serve } from '../support/browser.js';
import { file, summarize, type Visitor, visit } from './visitor.js';

const config = { configFile: join(ROOT, 'demo/vite.config.ts'), logLevel: 'error' } as const;
const PATIENTLY = { timeout: 30_000 };

let folder: string;
let site: Site;
let browser: Browser;
let visitor: Visitor;

const wav = async (samples: Float32Array) =>
  new Uint8Array(await toWav({ sampleRate: 48_000, channels: [samples] }).arrayBuffer());
// With little near Nyquist, so that its level is the same at any context's sample rate.
const hiss = await wav(filter(noise(1, seededRandom(1)), 'low', 5000).map((sample) => sample / 2));

/** Opens a scene in which the listener stands at the origin, and one emitter hisses. */
async function openAlone(emitter: object, rest: object = {}) {
  const scene = {
    version: 1,
    clips: { hiss: 'sounds/my hiss.wav' },
    listener: { position: [0, 1.7, 0], rotation: [0, 0, 0, 1] },
    emitters: { wall: { ...emitter, playbacks: [{ clip: 'hiss', loop: true }] } },
    ...rest,
  };
  await visitor.choose('Open scene', file('alone.json', JSON.stringify(scene)), file('my hiss.wav', hiss));
  await expect.poll(visitor.message, PATIENTLY).toBe('Opened alone.json.');
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'volumetric-audio-demo-'));
  await build({ ...config, build: { outDir: join(folder, 'some/sub-path') } });
  site = await serve({ root: folder, isolated: false });
  browser = await launchChromium(['--use-fake-device-for-media-stream', '--deny-permission-prompts']);
});

afterEach(async () => {
  await visitor.page.close();
  expect(visitor.complaints).toEqual([]);
});

afterAll(async () => {
  await browser?.close();
  await site?.close();
  await rm(folder, { recursive: true, force: true });
});

test('npm start: one click plays the river three ways, over shared memory, and a freeze leaves no gap', async () => {
  const server = await createServer({ ...config, cacheDir: join(folder, 'cache'), server: { port: 0, watch: null } });
  try {
    await server.listen();
    visitor = await visit(browser, server.resolvedUrls?.local[0] ?? '');
    const { page, record } = visitor;
    const opening = await record(0, 13);
    const start = opening.findIndex(({ peak }) => peak > 0);
    const perSecond = opening.length / 13;
    const between = (from: number, to: number) =>
      summarize(opening.slice(start + from * perSecond, start + to * perSecond));
    const [centre, nearest, volume] = [between(0.5, 3), between(5.5, 6.8), between(9.5, 11)];
    expect(nearest.decibels).toBeGreaterThan(centre.decibels + 6);
    expect(nearest.correlation).toBeGreaterThan(0.9);
    expect(volume.correlation).toBeLessThan(0.6);
    expect(await page.locator('#transport').textContent()).toBe('shared memory');

    const from = await visitor.mark();
    await visitor.button('Freeze').click();
    await expect.poll(visitor.message, PATIENTLY).toContain('carried on');
    const frozen = await record(from, ((await visitor.mark()) - from) / perSecond);
    expect(frozen.length / perSecond).toBeGreaterThan(2);
    expect(Math.min(...frozen.map(({ peak }) => peak))).toBeGreaterThan(0.005);
  } finally {
    await visitor?.page.close();
    await server.close();
  }
});

describe('the static build, from a sub-path with no special headers', () => {
  const arrive: (options?: Parameters<typeof visit>[2]) => Promise<Visitor> = async (options) => {
    visitor = await visit(browser, `${site.url}/some/sub-path/index.html`, options);
    return visitor;
  };

  test('A/B changes level and width, and keys and drags take over the walk', async () => {
    const { page, listen, button } = await arrive();
    await expect.poll(() => page.locator('#transport').textContent()).toBe('messages');
    await openAlone({ shape: { type: 'line', length: 40 }, position: [-16, 1.7, -1] });

    await page.getByLabel('Point at centre').check();
    const centre = await listen();
    await page.keyboard.press('ArrowRight');
    const nearest = await listen();
    await page.keyboard.press('3');
    const volume = await listen();
    expect(centre.balance).toBeLessThan(-0.95);
    expect(nearest.decibels - centre.decibels).toBeCloseTo(20 * Math.log10(Math.hypot(16, 1)), 0);
    expect(nearest.correlation).toBeGreaterThan(0.99);
    expect(volume.correlation).toBeLessThan(0.9);
    expect(Math.abs(volume.decibels - nearest.decibels)).toBeLessThan(1);
    expect(Number(await page.locator('#left').getAttribute('value'))).toBeCloseTo(volume.decibels - 3, -0.5);

    const metres = async () => Number.parseFloat((await page.locator('#reading').textContent()) ?? '');
    await page.keyboard.down('s');
    await expect.poll(metres, PATIENTLY).toBeGreaterThan(4);
    await page.keyboard.up('s');
    const back = await listen();
    expect(back.decibels - volume.decibels).toBeCloseTo(-20 * Math.log10(await metres()), 0);

    await page.keyboard.press('2');
    await page.mouse.move(300, 250);
    await page.mouse.down();
    await page.mouse.move(270, 250);
    await expect.poll(async () => (await listen(0.1)).balance, PATIENTLY).toBeGreaterThan(0.3);
    await page.mouse.up();

    await button('Guided walk').click();
    await expect.poll(metres, PATIENTLY).toBe(1);
  });

  test('an edit is heard, saved, and back after reopening; the saved file also plays in Node', async () => {
    const { page, listen, enter, choose, download, message } = await arrive();
    // The level, with the listener standing on the river's bank instead of walking.
    const level = { ...createLevel(), listener: { position: [-7.5, 1.7, 13], rotation: [0, 0, 0, 1] } };
    await choose('Open scene', file('level.json', JSON.stringify(level)));
    await expect.poll(message, PATIENTLY).toBe('Opened level.json.');
    await page.getByLabel('Edit an emitter').selectOption('river');
    expect((await listen()).balance).toBeLessThan(-0.2);
    await enter('Position X', -2.5);
    await enter('Scale X', 0.5);
    await enter('Gain', 2);
    // Over the river's whole loop, as its level wanders.
    const edited = await listen(6);
    expect(edited.balance).toBeGreaterThan(0.2);

    const saved = await download('Save scene');
    const scene = parseScene(new Uint8Array(saved));
    expect(scene.emitters?.river).toMatchObject({ position: [-2.5, 0, 15], scale: [0.5, 1, 1], gain: 2 });

    await enter('Gain', 0);
    expect((await listen()).decibels).toBeLessThan(edited.decibels - 4);
    await choose('Open scene', file('scene.json', saved));
    await expect.poll(message, PATIENTLY).toBe('Opened scene.json.');
    const reopened = await listen(6);
    expect(reopened.decibels).toBeCloseTo(edited.decibels, 0);
    expect(reopened.balance).toBeGreaterThan(0.2);

    const renderer = await createOfflineRenderer();
    await loadScene(renderer, scene);
    expect(rms(renderer.render(1)[1])).toBeGreaterThan(0.02);
  });

  test('a scene that uses the mixer is saved whole, and opens again while its probe is in use', async () => {
    const { choose, download, message } = await arrive();
    const url = `data:audio/wav;base64,${Buffer.from(hiss).toString('base64')}`;
    // Only a scatter plays `drop`, only a sound has `blip`, and `theme` is not placed in space.
    const scene = {
      ...MIXER,
      renderer: { limiter: true },
      clips: { saw: url, blip: url, line: url, theme: url, drop: url },
      emitters: { ...MIXER.emitters, roof: { scatters: [{ clip: 'drop', interval: 1 }] } },
    };
    await choose('Open scene', file('mixer.json', JSON.stringify(scene)));
    await expect.poll(message, PATIENTLY).toBe('Opened mixer.json.');
    const saved = await download('Save scene');
    expect(JSON.parse(saved.toString())).toEqual(scene);
    await choose('Open scene', file('scene.json', saved));
    await expect.poll(message, PATIENTLY).toBe('Opened scene.json.');
  });

  test('the gizmo moves the sound, and the export has the edit', async () => {
    const { page, listen, download } = await arrive();
    await openAlone({ shape: { type: 'sphere', radius: 0.5 }, position: [0, 1.7, -3] }, { duration: 2 });
    await page.locator('.label').click();
    expect((await listen(3)).balance).toBeCloseTo(0, 1);

    // The camera looks at a point 3 m ahead of the listener, so the gizmo is in the middle of the screen.
    await page.mouse.move(460 + 50, 320);
    await page.mouse.down();
    await page.mouse.move(460 + 160, 320, { steps: 3 });
    await page.mouse.up();
    const x = Number(await page.getByLabel('Position X').inputValue());
    expect(x).toBeGreaterThan(2);
    const heard = await listen();
    expect(heard.balance).toBeCloseTo(x / Math.hypot(x, 3), 1);

    const exported = await download('Export the walk');
    const decoded = await page.evaluate(async (bytes) => {
      const buffer = await new OfflineAudioContext(1, 1, 48_000).decodeAudioData(new Uint8Array(bytes).buffer);
      return [buffer.getChannelData(0), buffer.getChannelData(1)];
    }, new Uint8Array(exported));
    expect(decoded[0].length).toBe(96_000);
    expect(20 * Math.log10(Math.hypot(...decoded.map(rms)))).toBeCloseTo(heard.decibels, 0);
  });

  test('an emitter sweeps from ear to ear while the main thread is frozen', async () => {
    const { page, button, mark, record, message } = await arrive();
    const keyframes = [-4, 4, -4].map((x, index) => ({ time: 0.75 * index, position: [x, 1.7, -1] }));
    await openAlone({ animations: [{ keyframes, loop: true }] });
    const ticks = await page.evaluateHandle(() => {
      const times: number[] = [];
      setInterval(() => times.push(Date.now()), 10);
      return times;
    });
    const from = await mark();
    await button('Freeze').click();
    await expect.poll(message, PATIENTLY).toContain('carried on');
    await record(await mark(), 0.5);

    const times = await ticks.jsonValue();
    const thaw = times.findIndex((time, index) => time - times[index - 1] >= 2000);
    expect(thaw).toBeGreaterThan(0);
    const blocks = await record(from, ((await mark()) - from) / 375);
    const frozen = blocks.filter(({ time }) => time > times[thaw - 1] && time < times[thaw]);
    const balances = frozen.map((block) => summarize([block]).balance);
    expect(Math.min(...frozen.map(({ peak }) => peak))).toBeGreaterThan(0.01);
    expect(Math.min(...balances)).toBeLessThan(-0.9);
    expect(Math.max(...balances)).toBeGreaterThan(0.9);
  });

  test('a dropped file plays; bad files and a refused microphone get a plain message and change nothing', async () => {
    const { page, listen, button, choose, message } = await arrive();
    await openAlone({ position: [0, 1.7, -1] });
    await page.getByLabel('Edit an emitter').selectOption('wall');
    const before = await listen();

    await choose('Audio file', file('<b>notes</b>.mp3', 'Not audio.'));
    await expect.poll(message, PATIENTLY).toContain('<b>notes</b>.mp3 is not audio that this browser can read');
    await choose('Open scene', file('typo.json', '{ "version": 1, "emitters": { "a": { "gian": 1 } } }'));
    await expect.poll(message, PATIENTLY).toMatch(/^typo.json could not be opened: .*gian/);
    await choose('Open scene', file('lonely.json', '{ "version": 1, "clips": { "a": "a.wav" } }'));
    await expect.poll(message, PATIENTLY).toContain('it plays a.wav; choose that file together with the scene');
    await button('Microphone').click();
    await expect.poll(message, PATIENTLY).toContain('The microphone was refused');
    expect((await listen()).decibels).toBeCloseTo(before.decibels, 0);

    const quiet = await wav(new Float32Array(48_000).map((_, i) => 0.01 * Math.SQRT2 * Math.sin((Math.PI * i) / 24)));
    const dataTransfer = await page.evaluateHandle((bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([bytes], 'tone.wav'));
      return transfer;
    }, quiet);
    await page.dispatchEvent('#stage', 'drop', { dataTransfer });
    await expect.poll(message, PATIENTLY).toBe('The wall now plays tone.wav.');
    expect((await listen()).decibels).toBeCloseTo(-40, 0);
  });

  test('an allowed microphone sounds from the emitter', async () => {
    const { page, listen, button, message } = await arrive({ permissions: ['microphone'] });
    await openAlone({ position: [1, 1.7, 0] }, { clips: { hiss: 'synth:cricket' } });
    await page.getByLabel('Edit an emitter').selectOption('wall');
    await button('Microphone').click();
    await expect.poll(message, PATIENTLY).toContain('now plays your microphone');
    await expect.poll(() => page.locator('#mixed-count').textContent(), PATIENTLY).toBe('0');
    const heard = await listen(2);
    expect(heard.decibels).toBeGreaterThan(-70);
    expect(heard.balance).toBeGreaterThan(0.95);
  });

  test('the keyboard reaches every control, each has a name, and the slider adds 5,000 emitters', async () => {
    const { page, listen } = await arrive();
    await page.getByLabel('Edit an emitter').selectOption('lift');
    const tree = await page.locator('body').ariaSnapshot();
    expect(tree).toContain('textbox "Gain"');
    expect(tree).not.toMatch(/- (button|textbox|combobox|slider|radio|meter)(?! ")/);

    const controls = page.locator(':is(button, select, input:not([type=radio]), input:checked):visible');
    const unvisited = await controls.evaluateAll((all) => {
      for (const control of all) control.addEventListener('focus', () => control.setAttribute('data-visited', ''));
      return all.length;
    });
    await page.locator('#stage').focus();
    for (let press = 0; press < unvisited + 3; press++) await page.keyboard.press('Tab');
    expect(await page.locator('[data-visited]').count()).toBe(unvisited);

    await page.getByLabel('Add crickets').press('End');
    await expect.poll(() => page.locator('#emitter-count').textContent(), PATIENTLY).toBe('5,011');
    await expect.poll(() => page.locator('#virtual-count').textContent(), PATIENTLY).toMatch(/^4,9\d\d$/);
    expect((await listen()).decibels).toBeGreaterThan(-35);
    await page.keyboard.press('Home');
    await expect.poll(() => page.locator('#emitter-count').textContent(), PATIENTLY).toBe('11');
  });
});
