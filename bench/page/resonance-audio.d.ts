declare module 'resonance-audio' {
  export class ResonanceAudio {
    constructor(context: BaseAudioContext);
    output: AudioNode;
    _listener: { _renderer: { _isRendererReady: boolean } };
    createSource(options: { position: number[] }): { input: AudioNode };
  }
}
