// The demo as a visitor meets it: through its labelled controls, and by what reaches the speakers.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { Browser, BrowserContextOptions } from 'playwright-core';

/** Mean squares and the mean product of one render quantum, with the wall clock's time. */
export interface Block {
  time: number;
  left: number;
  right: number;
  product: number;
  peak: number;
}

declare const recording: { blocks: Block[]; sampleRate: number };

export function summarize(blocks: Block[]) {
  const mean = (key: keyof Block) => blocks.reduce((sum, block) => sum + block[key], 0) / blocks.length;
  const [left, right] = [mean('left'), mean('right')];
  return {
    decibels: 10 * Math.log10(left + right),
    balance: (right - left) / (right + left),
    correlation: mean('product') / Math.sqrt(left * right),
  };
}

export function file(name: string, content: string | Uint8Array) {
  return { name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) };
}

export type Visitor = Awaited<ReturnType<typeof visit>>;

export async function visit(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  // A small canvas keeps software WebGL from starving the audio thread.
  const page = await browser.newPage({ viewport: { width: 920, height: 640 }, deviceScaleFactor: 0.25, ...options });
  const complaints: string[] = [];
  page.on('console', (message) => {
    const fromDriver = message.text().includes('GL Driver Message');
    if (['error', 'warning'].includes(message.type()) && !fromDriver) complaints.push(message.text());
  });
  page.on('pageerror', (error) => complaints.push(String(error)));
  await page.addInitScript({ path: fileURLToPath(new URL('./recorder.js', import.meta.url)) });
  // Four frames a second, for the same reason.
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (callback) => window.setTimeout(() => request(callback), 250);
  });
  await page.goto(url);

  const button = (name: string) => page.getByRole('button', { name });
  const mark = () => page.evaluate(() => recording.blocks.length);

  /** The `seconds` of output that follow a mark. */
  async function record(from: number, seconds: number) {
    const to = from + Math.round((seconds * (await page.evaluate(() => recording.sampleRate))) / 128);
    await page.waitForFunction((to) => recording.blocks.length >= to, to, { polling: 50 });
    return page.evaluate(([from, to]) => recording.blocks.slice(from, to), [from, to]);
  }

  await button('Start the sound').click();
  await page.waitForFunction(() => recording.blocks.some(({ peak }) => peak > 0), null, { polling: 50 });

  return {
    page,
    complaints,
    button,
    mark,
    record,
    message: () => page.getByRole('status').textContent(),
    /** Lets the last change reach the picture and the sound, and then measures. */
    async listen(seconds = 1) {
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
      await record(await mark(), 0.4);
      return summarize(await record(await mark(), seconds));
    },
    async choose(name: string, ...files: ReturnType<typeof file>[]) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(name).click()]);
      await chooser.setFiles(files);
    },
    async download(name: string) {
      const [download] = await Promise.all([page.waitForEvent('download', { timeout: 120_000 }), button(name).click()]);
      return readFile(await download.path());
    },
    async enter(label: string, value: number) {
      await page.getByLabel(label, { exact: true }).fill(String(value));
      await page.keyboard.press('Enter');
    },
  };
}
