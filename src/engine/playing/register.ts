import {
  type CreateClipCommand,
  KIND_ASSET,
  KIND_PLAYER,
  type SupplyPlayersCommand,
} from '../../protocol/kernel.generated';
import { createAsset } from '../core/asset';
import { handle } from '../core/commands';
import { declareRecord } from '../core/record';
import type { Clip } from './playhead';
import { playerBytes, supplyPlayers } from './pool';

function createClip(command: CreateClipCommand): void {
  const clip = createAsset<Clip>(command.target, command.data);
  clip.frames = i32(command.frames);
  clip.planes = i32(command.planes);
  clip.dualMono = command.dualMono === 1;
  clip.duration = command.duration;
  clip.ownRate = command.ownRate === 1;
  clip.paged = command.paged === 1;
  clip.onDemand = command.onDemand === 1;
  if (clip.paged) return;
  clip.edge = i32(command.edge);
  clip.original = usize(command.original);
  clip.originalFrames = i32(command.originalFrames);
}

export function registerPlaying(): void {
  declareRecord(KIND_ASSET, offsetof<Clip>());
  declareRecord(KIND_PLAYER, playerBytes());
  handle<CreateClipCommand>(createClip);
  handle<SupplyPlayersCommand>((command) => supplyPlayers(usize(command.target), i32(command.count)));
}
