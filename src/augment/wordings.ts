import { createHash } from 'node:crypto';
import { sentenceKey } from '../formats/clusters.ts';

/** A set of texts, ignoring case, spacing and punctuation. It keeps 48-bit hashes, so millions take little memory. */
export class Wordings {
  constructor(
    private slots = new Float64Array(1024),
    private size = 0,
  ) {}

  static hash(text: string, region = ''): number {
    // Zero marks a free slot.
    return (
      1 +
      createHash('sha256')
        .update(`${region}\n${sentenceKey(text)}`)
        .digest()
        .readUIntBE(0, 6)
    );
  }

  has(hash: number): boolean {
    return this.slots[this.slotOf(hash)] === hash;
  }

  add(hash: number): void {
    if (this.has(hash)) return;
    this.slots[this.slotOf(hash)] = hash;
    if (++this.size < 0.8 * this.slots.length) return;
    const old = this.slots;
    this.slots = new Float64Array(Math.ceil(1.5 * old.length));
    for (const kept of old) if (kept !== 0) this.slots[this.slotOf(kept)] = kept;
  }

  copy(): Wordings {
    return new Wordings(this.slots.slice(), this.size);
  }

  private slotOf(hash: number): number {
    let slot = hash % this.slots.length;
    while (this.slots[slot] !== 0 && this.slots[slot] !== hash) slot = (slot + 1) % this.slots.length;
    return slot;
  }
}
