import type { Playback, Renderer } from 'volumetric-audio';
import { loadClip } from 'volumetric-audio/scene';
import { damagedWav, noiseChannels, wavOf } from '../music/files.js';
import { deviation, largestStep, peak, RATE, signal } from '../support/measure.js';
import { recordLive, sleep } from './rig.js';

const [samples] = noiseChannels(14, RATE, 1);

/** The page is blocked for 5 s, and from then on has no timers, as a hidden tab nearly has. */
export async function blockedAndHidden(transport) {
  const seconds = 10.5;
  let [renderer, music, start] = [];
  const { setTimeout: ownTimeout } = globalThis;
  const heard = await recordLive(
    seconds,
    { transport },
    async (made) => {
      renderer = made;
      const clip = await loadClip(renderer, wavOf([samples]), { stream: true });
      start = renderer.currentTime + 0.1;
      music = renderer.play(clip, { at: start, pan: 1, tempo: { bpm: 240 } });
      music.seek(1, { at: start + 0.5, fade: 0 });
    },
    async (context, recording) => {
      await sleep(1200);
      const at = music.next('bar');
      renderer.play(await renderer.createClip({ sampleRate: RATE, channels: [Float32Array.of(1)] }), { at, pan: -1 });
      await renderer.flush();
      for (const until = performance.now() + 5000; performance.now() < until; );
      globalThis.setTimeout = () => 0;
      await recording.channels;
      globalThis.setTimeout = ownTimeout;
      await renderer.flush();
      return { underruns: renderer.stats.streamUnderruns, state: context.state };
    },
  );
  const first = heard.right.findIndex((sample) => sample !== 0);
  const error = deviation(heard.right.subarray(first), (frame) => samples[frame < RATE / 2 ? frame : frame + RATE / 2]);
  const clickAt = (heard.left.findIndex((sample) => sample > 0.5) - first) / RATE + 0.5;
  return { error, clickAt, underruns: heard.underruns, transport: heard.transport };
}

export async function damaged(transport) {
  let playback: Playback;
  await recordLive(
    0.2,
    { transport },
    async (renderer) => {
      playback = renderer.play(await loadClip(renderer, damagedWav(4, 1.5), { stream: true }), { loop: true, rate: 2 });
    },
    () => playback.ended,
  );
  return { message: playback.error?.message, position: playback.read().position };
}

/** The page is blocked until the audio thread has played more than was decoded. It needs shared memory to tell. */
export async function runDry(transport) {
  const ramp = signal(14 * RATE, (frame) => 0.5 + frame / (32 * RATE));
  let renderer: Renderer;
  const heard = await recordLive(
    12,
    { transport },
    async (made) => {
      renderer = made;
      renderer.play(await loadClip(renderer, wavOf([ramp]), { stream: true }), { pan: 1 });
    },
    async (_, recording) => {
      for (const until = recording.frames() + 9 * RATE; recording.frames() < until; );
      await recording.channels;
      await renderer.flush();
      return { underruns: renderer.stats.streamUnderruns };
    },
  );
  const played = heard.right.subarray(heard.right.findIndex((sample) => sample !== 0));
  return {
    underruns: heard.underruns,
    dry: peak(played.subarray(8.5 * RATE, 8.8 * RATE)),
    step: largestStep(played),
    error: deviation(played.subarray(11.5 * RATE), (frame) => ramp[11.5 * RATE + frame]),
  };
}
