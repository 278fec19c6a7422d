// What the samples of the manual take for granted.
declare const context: AudioContext;
declare const audioBuffer: AudioBuffer;
declare const renderer: import('volumetric-audio').Renderer;
declare const emitter: import('volumetric-audio').Emitter;
declare const clip: import('volumetric-audio').Clip;
declare const scene: import('three').Scene;
declare const camera: import('three').PerspectiveCamera;
declare const mesh: import('three').Mesh;
declare const babylonScene: import('@babylonjs/core').Scene;
