import { REVERBERATORS } from '../../../protocol/constants';
import {
  KIND_REFLECTIONS,
  type OpenReflectionsCommand,
  type SetReflectionsCommand,
} from '../../../protocol/kernel.generated';
import { aligned } from '../../core/arena';
import { handle, handleTimed, submit } from '../../core/commands';
import { afterCommands } from '../../core/hook';
import { declareRecord } from '../../core/record';
import { time } from '../../core/state';
import { afterEmitterRead } from '../../feedback/readings';
import { root } from '../../mixer/group';
import { afterBusMixed } from '../../mixer/mix';
import { afterEncoding } from '../../spatial/encode';
import { afterArrivals, afterLevels, beforePanning } from '../../spatial/propagate';
import { beforeEmitterReleased } from '../../voices/emitters';
import { afterEmitterJumped, afterVoiceJoined } from '../../voices/presence';
import { beforeContest } from '../../voices/selection';
import { countReflections, estimateReflections } from './audibility';
import { tuneBins } from './bins';
import { controlReflections } from './control';
import { bytesOfEchoes, stepEchoes, supplyEchoes } from './echoes';
import { IMPORTANCE_BYTES, supplyImportances } from './echogram';
import { connectVoice, encodeReflections, noteJump, noteWidths, placeAllTails } from './feed';
import { type PathRing, paths } from './paths';
import { readReflections } from './reading';
import { bytesOfSources, sources, untie } from './source';
import { reflections } from './state';
import { bytesOfTails, supplyTails, tailAt, takeTailFeeds } from './tails';

const RING_BYTES: usize = aligned(offsetof<PathRing>());

/** The caller's thread has found room for all their tables, which may hold anything. */
function openReflections(command: OpenReflectionsCommand): void {
  const ring = usize(command.target);
  const tails = ring + RING_BYTES + IMPORTANCE_BYTES;
  paths.ring = changetype<PathRing>(ring);
  supplyImportances(ring + RING_BYTES);
  supplyTails(tails, usize(command.lines), usize(command.bytesEach));
  supplyEchoes(tails + bytesOfTails());
  sources.records = tails + bytesOfTails() + bytesOfEchoes();
  tuneBins();
  reflections.open = true;
}

function setReflections(command: SetReflectionsCommand): void {
  reflections.gain.begin(command.gain, time.now, command.fade);
  if (!reflections.inUse) return;
  for (let slot = 0; slot < REVERBERATORS; slot++) if (tailAt(slot).used) tailAt(slot).takeGain();
  if (time.now < time.quantumEnd) stepEchoes(true, false);
}

/** What obstacles reflect. They build on obstacles and on rooms, which must be registered first. */
export function registerReflections(): void {
  declareRecord(KIND_REFLECTIONS, RING_BYTES + IMPORTANCE_BYTES + bytesOfTails() + bytesOfEchoes() + bytesOfSources());
  handle<OpenReflectionsCommand>(openReflections);
  handleTimed<SetReflectionsCommand>((command) => submit(root, command), setReflections);
  afterCommands.add(controlReflections);
  afterLevels.add(countReflections);
  afterArrivals.add(noteWidths);
  beforePanning.add(placeAllTails);
  afterEncoding.add(encodeReflections);
  beforeContest.add(estimateReflections);
  afterEmitterJumped.add(noteJump);
  afterVoiceJoined.add(connectVoice);
  afterBusMixed.add((group, frames) => {
    if (reflections.inUse && !group.parent) takeTailFeeds(group, frames);
  });
  afterEmitterRead.add(readReflections);
  beforeEmitterReleased.add(untie);
}
