import { Site } from '../site.js';
import type * as Code from './code.js';

/** Obstacles are also linked, once they are built. */
export class ObstacleSite extends Site<typeof Code> {
  triangles = 0;
  /** Set by each new obstacle, for a renderer that links them by itself. */
  unlinked = false;

  /** The audio thread links between its blocks, a little for each message. */
  protected override async work(large: boolean): Promise<void> {
    const { session } = this;
    await super.work(large);
    session.outbox.commit();
    // A request fails only when the renderer ends.
    while (session.open && (await session.link.request({ kind: 'link' }).catch(() => null))?.more);
  }
}
