/** Hands out small whole numbers, and remembers who holds each. */
export class Slots<Holder> {
  /** Its length is the most that have been in use at one time. */
  readonly holders: (Holder | null)[];
  private readonly free: number[] = [];

  /** The first `reserved` numbers are never handed out. */
  constructor(reserved: number) {
    this.holders = new Array(reserved).fill(null);
  }

  /** Counts the reserved ones too. */
  get used(): number {
    return this.holders.length - this.free.length;
  }

  take(holder: Holder): number {
    const slot = this.free.pop() ?? this.holders.length;
    this.holders[slot] = holder;
    return slot;
  }

  release(slot: number): void {
    this.holders[slot] = null;
    this.free.push(slot);
  }
}
