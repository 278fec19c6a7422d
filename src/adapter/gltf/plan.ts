/** What a glTF asks for, whichever way it says so and whichever host has loaded it. */

import { describe } from '../../common/check.js';
import type { Shape } from '../../geometry/types.js';
import type { EmitterSettings, ObstacleSettings, RoomSettings } from '../../main/types.js';
import { within } from '../../scene/blame.js';

export interface Source {
  /** A name among the caller's clips, a file, or the reader of one that is embedded. */
  clip: string | (() => Promise<ArrayBuffer>);
  autoplay: boolean;
  options: { loop: boolean; gain?: number; rate?: number };
}

export interface EmitterPlan {
  settings: EmitterSettings;
  sources: Source[];
  /** The axis of its node along which it points. */
  faces: '+z' | '-z';
}

export interface Plan {
  emitter?: EmitterPlan;
  /** Sound that has no place. */
  unplaced?: Source[];
  obstacle?: ObstacleSettings & { shape: Shape };
  room?: RoomSettings & { shape: Shape };
  /** Whether its geometry is there only for sound. */
  hidden?: boolean;
}

export interface NodePlan<Node> extends Plan {
  node: Node;
  name: string;
}

/** Has an error name the node. */
export const atNode = <Result>(name: string, action: () => Result): Result => within(placeOf(name), action);
export const placeOf = (name: string): string => `glTF node ${describe(name)}`;
