import type { EmitterReading } from 'volumetric-audio';
import type { LiveAudio } from '../audio/live.js';
import { element, setText } from './dom.js';

const FLOOR_DB = -54;

function decibels(gain: number): number {
  return Math.max(FLOOR_DB, 20 * Math.log10(gain));
}

/** The output's levels, the renderer's counts, and the reading of the emitter in focus. */
export function updateMeters(audio: LiveAudio, reading?: EmitterReading | null): void {
  for (const [channel, level] of audio.levels().entries()) {
    element<HTMLMeterElement>(channel === 0 ? 'left' : 'right').value = decibels(level);
  }
  const { stats, transport } = audio.renderer;
  setText('emitter-count', stats.emitters.toLocaleString('en'));
  setText('mixed-count', stats.mixedVoices.toLocaleString('en'));
  setText('virtual-count', stats.virtualVoices.toLocaleString('en'));
  setText('transport', transport.replace('-', ' '));
  setText('reading', reading ? describe(reading) : '');
}

function describe({ inside, distance, gain, width }: EmitterReading): string {
  const level = decibels(gain) > FLOOR_DB ? `${Math.round(decibels(gain))} dB`.replace('-', '−') : 'silent';
  return [inside ? 'inside' : `${distance.toFixed(1)} m`, level, `${Math.round(100 * width)} % wide`].join(' · ');
}
