import { audibleLevel, expectMixed } from '../measure.js';
import { clipOf, createClips, createMover, offsetOf } from '../scene.js';
import { openLive, type Playing, playingOf } from './context.js';
import { sleep } from './worklets.js';

/** Starts all the voices at once, and gives the underruns of each stretch of seconds. The first has all before it too. */
export async function play(voices: number, stretches: number[]): Promise<Playing[]> {
  const { context, renderer } = await openLive({ maxEmitters: voices });
  const analyser = renderer.connect(new AnalyserNode(context));
  const clips = await createClips(renderer);
  for (let voice = 0; voice < voices; voice++) {
    createMover(renderer, voice, {}).play(clipOf(clips, voice), { loop: true, offset: offsetOf(voice) });
  }
  await renderer.flush();
  let before = { underruns: 0, underrunSeconds: 0 };
  const results: Playing[] = [];
  for (const seconds of stretches) {
    await sleep(1000 * seconds);
    const { underruns, underrunSeconds } = playingOf(context);
    results.push({
      seconds,
      underruns: underruns - before.underruns,
      underrunSeconds: underrunSeconds - before.underrunSeconds,
    });
    before = { underruns, underrunSeconds };
  }
  expectMixed(renderer.stats, voices);
  const last = new Float32Array(analyser.fftSize);
  analyser.getFloatTimeDomainData(last);
  audibleLevel([last]);
  return results;
}
