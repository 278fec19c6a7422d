export { loadClip } from './clip.js';
export { loadScene } from './load.js';
export type { SceneGroup, ScenePlayback, SceneScatter, SceneSound, SceneUnplacedPlayback } from './mixer/types.js';
export { parseScene } from './parse.js';
export type {
  ClipFile,
  LoadClipOptions,
  LoadedClip,
  LoadedScene,
  LoadSceneOptions,
  Scene,
  SceneBody,
  SceneEmitter,
  SceneObstacle,
  SceneRoom,
} from './types.js';
