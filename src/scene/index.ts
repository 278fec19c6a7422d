export { loadScene } from './load.js';
export { parseScene } from './parse.js';
export type {
  LoadedScene,
  LoadSceneOptions,
  Scene,
  SceneBody,
  SceneEmitter,
  SceneGroup,
  ScenePlayback,
} from './types.js';
