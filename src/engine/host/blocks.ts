/** Moves samples between the host's blocks, of any length, and the kernel. */

import { usualLayout } from '../../common/downmix.js';
import { QUANTUM } from '../../protocol/constants.js';
import type { Kernel } from './kernel.js';

/** As a processor gets them: by input or output, then by channel. */
export type Ports = readonly (readonly Float32Array[])[];

/** The node's outputs: the mix, the reverb send, and from here on the groups'. */
const FIRST_GROUP_OUTPUT = 2;

/** The most that a connection has in any browser. */
const MAX_CHANNELS = 32;
/** For each number of channels, the gains of every channel into left and right. */
const DOWNMIXES = Array.from({ length: MAX_CHANNELS + 1 }, (_, count) => Float32Array.from(usualLayout(count).flat()));

function copyIn(from: Float32Array, at: number, to: Float32Array, frames: number): void {
  if (from.length === frames) to.set(from);
  else for (let i = 0; i < frames; i++) to[i] = from[at + i];
}

function copyOut(from: Float32Array, to: Float32Array, at: number, frames: number): void {
  if (frames === QUANTUM) to.set(from, at);
  else for (let i = 0; i < frames; i++) to[at + i] = from[i];
}

function copyMix({ channels, config }: Kernel, mix: number, to: Ports[number], at: number, frames: number): void {
  for (let i = 0; i < to.length; i++) copyOut(channels[1 + mix * config.channelCount + i], to[i], at, frames);
}

/** Mixes more than two channels down as a clip's are. Web Audio would drop all but two of 3, 5, 7 or more. */
function stageWide({ call, staging }: Kernel, input: Ports[number], at: number, frames: number): void {
  const count = Math.min(input.length, MAX_CHANNELS);
  staging[3].set(DOWNMIXES[count]);
  for (let channel = 0; channel < count; channel++) {
    copyIn(input[channel], at, staging[2], frames);
    call.foldChannel(channel);
  }
}

function captureInputs(kernel: Kernel, inputs: Ports, at: number, frames: number): void {
  const { call, staging } = kernel;
  for (let left = call.inputCount(); left > 0; left--) {
    const input = inputs[call.nextInput()];
    for (let side = 0; side < 2; side++) {
      // An input to which nothing is sounding has no channels.
      if (input.length === 0 || input.length > 2) staging[side].fill(0);
      else copyIn(input[Math.min(side, input.length - 1)], at, staging[side], frames);
    }
    if (input.length > 2) stageWide(kernel, input, at, frames);
    call.captureInput(frames);
  }
}

/** Allocates nothing. */
export function renderBlock(kernel: Kernel, inputs: Ports, outputs: Ports, length: number): void {
  const { call } = kernel;
  for (let at = 0, frames = 0; at < length; at += frames) {
    // A piece that crossed into the next quantum would have every player mixed twice.
    frames = Math.min(call.restOfQuantum(), length - at);
    captureInputs(kernel, inputs, at, frames);
    call.render(frames);
    copyMix(kernel, 0, outputs[0], at, frames);
    if (outputs.length > 1 && outputs[1].length > 0) copyOut(kernel.channels[0], outputs[1][0], at, frames);
    for (let output = 0, bits = call.connectedOutputs(); bits !== 0; output++, bits >>= 1) {
      if (bits & 1) copyMix(kernel, 1 + output, outputs[FIRST_GROUP_OUTPUT + output], at, frames);
    }
  }
}
