export interface Member {
  /** −1 while in no roster. */
  rosterIndex: number;
}

/** An unordered list with quick removal. Walk it backwards, and the current member may leave. */
export class Roster<Item extends Member> {
  size = 0;
  readonly members: Item[] = [];

  /** Makes room for one more member. */
  reserve(item: Item): void {
    this.members.push(item);
  }

  add(item: Item): void {
    item.rosterIndex = this.size;
    this.members[this.size++] = item;
  }

  remove(item: Item): void {
    if (item.rosterIndex < 0) return;
    const last = this.members[--this.size];
    this.members[item.rosterIndex] = last;
    last.rosterIndex = item.rosterIndex;
    item.rosterIndex = -1;
  }
}
