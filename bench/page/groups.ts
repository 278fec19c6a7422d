import type { BaseRenderer, Group, GroupSettings } from 'volumetric-audio';

export interface Grouping {
  /** Of the outermost group. */
  gain: number;
  /** How many groups have one, from the outermost on. */
  filters?: number;
  /** Those filters, if not a low-pass. */
  filter?: GroupSettings;
  /** Whether one half of the tree ducks under the other. */
  duck?: boolean;
}

/** 16 groups as a binary tree, five deep. */
export function createGroups(renderer: BaseRenderer, grouping: Grouping): Group[] {
  const { gain, filters = 0, filter = { lowpass: 2000 }, duck } = grouping;
  const groups: Group[] = [];
  for (let index = 0; index < 16; index++) {
    const place = index === 0 ? { gain } : { parent: groups[(index - 1) >> 1] };
    groups.push(renderer.createGroup(place));
    if (index < filters) groups[index].set(filter);
  }
  if (duck) groups[1].duck({ by: groups[2] });
  return groups;
}
