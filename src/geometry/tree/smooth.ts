import { lengthOf, mix, type Triple } from './build-cloud.js';
import { MAX_PIECES } from './layout.js';

const MAX_STEPS = 32;

/**
 * Points along the centripetal Catmull–Rom spline through `points`, which has no loop or cusp within a span
 * however uneven the spacing. Neighbouring points must differ.
 */
export function smoothen(points: readonly Triple[], closed: boolean): Triple[] {
  const count = points.length;
  const spans = closed ? count : count - 1;
  const chordAt = (i: number): Triple => {
    const span = closed ? (i + count) % count : Math.min(Math.max(i, 0), spans - 1);
    return mix(points[(span + 1) % count], 1, points[span], -1);
  };
  const velocityAt = (i: number): Triple => {
    const before = Math.sqrt(lengthOf(chordAt(i - 1)));
    const after = Math.sqrt(lengthOf(chordAt(i)));
    return mix(chordAt(i - 1), after / before / (before + after), chordAt(i), before / after / (before + after));
  };

  const maxSteps = Math.min(MAX_STEPS, Math.floor(MAX_PIECES / count));
  const curve: Triple[] = [];
  for (let i = 0; i < spans; i++) {
    const chord = chordAt(i);
    const length = lengthOf(chord);
    // How the tangent at each end departs from the chord.
    const leaving = mix(velocityAt(i), Math.sqrt(length), chord, -1);
    const arriving = mix(velocityAt(i + 1), Math.sqrt(length), chord, -1);
    const bend = (lengthOf(leaving) + lengthOf(arriving)) / length;
    const steps = Math.min(maxSteps, 1 + Math.floor(bend * MAX_STEPS));
    for (let step = 0; step < steps; step++) {
      const t = step / steps;
      curve.push(mix(mix(points[i], 1, chord, t), 1, mix(leaving, 1 - t, arriving, -t), t * (1 - t)));
    }
  }
  if (!closed) curve.push(points[spans]);
  return curve;
}
