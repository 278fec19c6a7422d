export { AudioProvider, type AudioProviderProps, useAudio } from './provider.js';
