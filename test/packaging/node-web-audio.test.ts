import { AudioWorkletNode, OfflineAudioContext } from 'node-web-audio-api';
import { expect, it } from 'vitest';
import { createRenderer } from '../../src/main/index.js';
import { constant, deviation } from '../support/measure.js';

it('says that node-web-audio-api needs createNode, and plays with it', async () => {
  const context = new OfflineAudioContext(2, 1280, 48_000);
  await expect(createRenderer(context)).rejects.toThrow(/no global AudioWorkletNode.*Pass createNode/);
  const renderer = await createRenderer(context, { createNode: (...args) => new AudioWorkletNode(...args) });
  renderer.connect(context.destination);
  const clip = await renderer.createClip({ sampleRate: 48_000, channels: [constant()] });
  renderer.playOneShot(clip, { position: [2, 0, 0], loop: true });
  await renderer.flush();
  const output = await context.startRendering();
  expect([0, 0.5].map((gain, ear) => deviation(output.getChannelData(ear), gain))).toEqual([0, 0]);
});
