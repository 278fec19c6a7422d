// What the samples of the manual take for granted.
declare const context: AudioContext;
declare const audioBuffer: AudioBuffer;
declare const renderer: import('volumetric-audio').Renderer;
declare const emitter: import('volumetric-audio').Emitter;
declare const clip: import('volumetric-audio').Clip;
declare const scene: import('three').Scene;
declare const camera: import('three').PerspectiveCamera;
declare const mesh: import('three').Mesh;

// The little of Babylon.js that its recipe uses.
declare const babylonScene: { useRightHandedSystem: boolean; onAfterRenderObservable: { add(draw: () => void): void } };
declare const babylonCamera: { getWorldMatrix(): { m: ArrayLike<number> } };
declare const babylonMesh: typeof babylonCamera;
