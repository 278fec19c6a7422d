export { useClip } from './clip.js';
export { Emitter, type EmitterProps } from './emitter.js';
export { Obstacle, type ObstacleProps, Room, type RoomProps } from './fixtures.js';
export { useGltfAudio } from './gltf.js';
export { Listener } from './listener.js';
export { AudioProvider, type AudioProviderProps, useAudio } from './provider.js';
