import type { IAudioContext, IAudioNode, IGainNode, IOfflineAudioContext } from 'standardized-audio-context';
import { hallResponse } from '../sounds/index.js';

type Context = IAudioContext | IOfflineAudioContext;

export interface Output {
  /** Takes the stereo mix, and is what reaches the destination. */
  master: IGainNode<Context>;
  /** Takes the mono send. */
  reverb: IAudioNode<Context>;
}

/** What follows the renderer, both live and in an export. */
export function createOutput(context: Context): Output {
  const responses = [hallResponse(1), hallResponse(2)];
  const buffer = context.createBuffer(2, responses[0].length, context.sampleRate);
  for (const [channel, response] of responses.entries()) buffer.copyToChannel(response, channel);
  const reverb = context.createConvolver();
  reverb.buffer = buffer;
  const master = context.createGain();
  const output: Output = { master, reverb };
  output.reverb.connect(master).connect(context.destination);
  return output;
}
