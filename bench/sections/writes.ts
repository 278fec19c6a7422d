import { interleave, median } from '../measure.js';
import type { Writer } from '../page/writes.js';
import { printTable, target } from '../report.js';
import type { Section } from '../session.js';

const SOURCES = 256;
const WRITERS = {
  'Six AudioParam ramps': 'ramps',
  '`setTransform`, shared memory': 'shared-memory',
  '`setTransform`, messages': 'messages',
} satisfies Record<string, Writer>;

export const writes: Section = async (session) => {
  const page = await session.page('chromium');
  const frames = Math.max(10, 40 * session.effort);
  const results = await interleave(WRITERS, session.rounds, (writer) =>
    page.run<number[]>('timeWrites', writer, SOURCES, frames),
  );
  const cost = (name: keyof typeof WRITERS) => median(results[name].flat());
  const names = Object.keys(WRITERS) as (keyof typeof WRITERS)[];
  printTable(
    `Moving ${SOURCES} live sources at 60 Hz`,
    ['Call', 'Per source, ns'],
    names.map((name) => [name, cost(name)]),
  );
  const ratio = cost('`setTransform`, shared memory') / cost('Six AudioParam ramps');
  return [target('Cost of a live `setTransform` over six ramps', ratio, 'at most', 0.1)];
};
