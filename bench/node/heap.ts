import type { HeapProfiler } from 'node:inspector';
import { Session } from 'node:inspector/promises';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { WORKLET_NAME } from './host.js';

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

/** Bytes still in use after a collection: the heap, array buffers and WebAssembly memory. */
export async function liveBytes(): Promise<number> {
  for (let pass = 0; pass < 3; pass++) {
    await setImmediate();
    collectGarbage();
  }
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

export const SAMPLING_BYTES = 8192;
export const ELSEWHERE = 'Outside `process()`';

/** Adds what `work` allocates, collected or not, to `tally`: by function under `process()`, and the rest as one. */
export async function sampleAllocations(tally: Map<string, number>, work: () => Promise<void>): Promise<void> {
  const inspector = new Session();
  inspector.connect();
  await inspector.post('HeapProfiler.startSampling', {
    samplingInterval: SAMPLING_BYTES,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  } as HeapProfiler.StartSamplingParameterType);
  await work();
  const { profile } = await inspector.post('HeapProfiler.stopSampling');
  inspector.disconnect();

  // The profiler does not see inlined frames, and `process` may be one. So its callers count as being in it.
  const visit = (node: HeapProfiler.SamplingHeapProfileNode, caller: string, rendering: boolean): void => {
    const { url, functionName, lineNumber, columnNumber } = node.callFrame;
    const isRendering = rendering || ['renderFrame', 'renderQuantum'].includes(functionName);
    const isInside = isRendering && url === WORKLET_NAME;
    const name = isInside ? `\`${functionName}\`, ${url}:${lineNumber + 1}:${columnNumber + 1}` : caller;
    if (node.selfSize > 0) tally.set(name, (tally.get(name) ?? 0) + node.selfSize);
    for (const child of node.children) visit(child, name, isRendering);
  };
  visit(profile.head, ELSEWHERE, false);
}
