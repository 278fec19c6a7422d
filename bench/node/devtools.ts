import type { Page } from 'playwright-core';

export interface Heaps {
  page: number;
  worklet: number;
}

interface HeapUsage {
  usedSize: number;
  backingStorageSize: number;
}

const total = ({ usedSize, backingStorageSize }: HeapUsage): number => usedSize + backingStorageSize;

/** Returns what reads the heap and array buffers in use by a page and its audio worklet, in bytes. */
export async function watchHeaps(page: Page): Promise<() => Promise<Heaps>> {
  const devtools = await page.context().newCDPSession(page);
  const sessionId = await new Promise<string>((resolve, reject) => {
    devtools.on(
      'Target.attachedToTarget',
      (event) => event.targetInfo.type.includes('worklet') && resolve(event.sessionId),
    );
    setTimeout(reject, 10_000, new Error('Found no worklet to attach to.')).unref();
    devtools
      .send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false, flatten: false })
      .catch(reject);
  });
  const askWorklet = <Result>(method: string) =>
    new Promise<Result>((resolve, reject) => {
      devtools.once('Target.receivedMessageFromTarget', ({ message }) => resolve(JSON.parse(message).result));
      devtools
        .send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id: 1, method }) })
        .catch(reject);
    });
  return async () => {
    // Only in the page: a forced collection on the audio thread would itself cause an underrun.
    await devtools.send('HeapProfiler.collectGarbage');
    return {
      page: total(await devtools.send('Runtime.getHeapUsage')),
      worklet: total(await askWorklet<HeapUsage>('Runtime.getHeapUsage')),
    };
  };
}
