/** In milliseconds. */
export interface Loading {
  /** Of the page's tasks, by the clock on the wall. */
  longest: number;
  whole: number;
}

/** Times the loading of a clip, and disposes of it. */
export async function timeLoading(load: () => Promise<{ dispose(): void }>): Promise<Loading> {
  const { port1, port2 } = new MessageChannel();
  const start = performance.now();
  let [last, longest, done] = [start, 0, false];
  const clip = load().finally(() => {
    done = true;
  });
  while (!done) {
    // Messages take turns with the loader's tasks. A timer can wait for two or three of them.
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }
  port1.close();
  (await clip).dispose();
  return { longest, whole: last - start };
}
