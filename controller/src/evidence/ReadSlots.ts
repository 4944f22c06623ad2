const AT_ONCE = 24;
const ON_ONE_NODE = 4;

/** Shares out the reads of logs, so that a kubelet that hangs keeps no other waiting. */
export class ReadSlots {
  private readonly busy: string[] = [];
  private waiting: { node: string; start(): void }[] = [];

  async use<T>(node: string, read: () => Promise<T>): Promise<T> {
    await new Promise<void>(start => {
      this.waiting.push({ node, start });
      this.startWaiting();
    });
    try {
      return await read();
    } finally {
      this.busy.splice(this.busy.indexOf(node), 1);
      this.startWaiting();
    }
  }

  private startWaiting(): void {
    this.waiting = this.waiting.filter(({ node, start }) => {
      const isFull =
        this.busy.length >= AT_ONCE ||
        this.busy.filter(each => each === node).length >= ON_ONE_NODE;
      if (isFull) return true;
      this.busy.push(node);
      start();
      return false;
    });
  }
}
