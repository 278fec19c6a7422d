/** Moves samples between the host's blocks, of any length, and the kernel. */

import { CELL } from '../../protocol/constants.js';
import type { Kernel } from './kernel.js';

/** As a processor gets them: by input or output, then by channel. */
export type Ports = readonly (readonly Float32Array[])[];

/** The node's outputs: the mix, the reverb send, and from here on the groups'. */
const FIRST_GROUP_OUTPUT = 2;

function copyIn(from: Float32Array, at: number, to: Float32Array, frames: number): void {
  if (from.length === frames) to.set(from);
  else for (let i = 0; i < frames; i++) to[i] = from[at + i];
}

function copyOut(from: Float32Array, to: Float32Array, at: number, frames: number): void {
  if (frames === CELL) to.set(from, at);
  else for (let i = 0; i < frames; i++) to[at + i] = from[i];
}

function copyMix({ channels, config }: Kernel, mix: number, to: Ports[number], at: number, frames: number): void {
  for (let i = 0; i < to.length; i++) copyOut(channels[1 + mix * config.channelCount + i], to[i], at, frames);
}

function captureInputs({ call, staging }: Kernel, inputs: Ports, at: number, frames: number): void {
  for (let left = call.inputCount(); left > 0; left--) {
    const input = inputs[call.nextInput()];
    for (let side = 0; side < 2; side++) {
      // An input to which nothing is sounding has no channels.
      if (input.length === 0) staging[side].fill(0);
      else copyIn(input[Math.min(side, input.length - 1)], at, staging[side], frames);
    }
    call.captureInput(frames);
  }
}

/** Allocates nothing. */
export function renderBlock(kernel: Kernel, inputs: Ports, outputs: Ports, length: number): void {
  const { call, channels } = kernel;
  for (let at = 0; at < length; at += CELL) {
    const frames = Math.min(CELL, length - at);
    captureInputs(kernel, inputs, at, frames);
    call.render(frames);
    copyMix(kernel, 0, outputs[0], at, frames);
    if (outputs.length > 1 && outputs[1].length > 0) copyOut(channels[0], outputs[1][0], at, frames);
    for (let output = 0, bits = call.connectedOutputs(); bits !== 0; output++, bits >>= 1) {
      if (bits & 1) copyMix(kernel, 1 + output, outputs[FIRST_GROUP_OUTPUT + output], at, frames);
    }
  }
}
