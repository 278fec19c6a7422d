export interface HeapNode {
  key: number;
  /** Decides between equal keys. */
  tie: number;
  /** −1 while in no heap. */
  heapIndex: number;
}

function precedes(a: HeapNode, b: HeapNode): boolean {
  return a.key < b.key || (a.key === b.key && a.tie < b.tie);
}

/** A binary heap, least first, whose nodes can be changed and removed. It grows only in `reserve`. */
export class Heap<Node extends HeapNode> {
  size = 0;
  private readonly nodes: Node[] = [];

  /** Valid while `size` is above 0. */
  get top(): Node {
    return this.nodes[0];
  }

  /** Makes room for one more node. */
  reserve(node: Node): void {
    this.nodes.push(node);
  }

  /** Adds a node, or moves one whose key has changed. */
  file(node: Node): void {
    const { nodes } = this;
    let index = node.heapIndex < 0 ? this.size++ : node.heapIndex;
    while (index > 0 && precedes(node, nodes[(index - 1) >> 1])) index = this.move((index - 1) >> 1, index);
    for (let child = 2 * index + 1; child < this.size; child = 2 * index + 1) {
      if (child + 1 < this.size && precedes(nodes[child + 1], nodes[child])) child++;
      if (!precedes(nodes[child], node)) break;
      index = this.move(child, index);
    }
    nodes[index] = node;
    node.heapIndex = index;
  }

  remove(node: Node): void {
    if (node.heapIndex < 0) return;
    const last = this.nodes[--this.size];
    last.heapIndex = node.heapIndex;
    if (last !== node) this.file(last);
    node.heapIndex = -1;
  }

  private move(from: number, to: number): number {
    this.nodes[to] = this.nodes[from];
    this.nodes[to].heapIndex = to;
    return from;
  }
}
