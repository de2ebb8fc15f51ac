import { messageOf } from '../errors.ts';
import type { Model } from '../library.ts';
import { refuse } from './refusals.ts';

export const modelIsDown = "The model cannot be loaded. The server's log says why.";

/** Holds a model: loads it when it is first needed, and again after it has crashed. */
export class Keeper {
  /** The last try to load it failed. */
  isDown = false;
  private loading?: Promise<Model>;

  constructor(
    private readonly load: () => Promise<Model>,
    private readonly onCrash: (error: unknown) => void,
    loaded?: Model,
  ) {
    this.loading = loaded && Promise.resolve(loaded);
  }

  model(): Promise<Model> {
    this.loading ??= this.load().then(
      (model) => {
        this.isDown = false;
        return model;
      },
      (error) => {
        this.loading = undefined;
        if (!this.isDown) console.error(`The model cannot be loaded: ${messageOf(error)}`);
        this.isDown = true;
        refuse(503, modelIsDown);
      },
    );
    return this.loading;
  }

  discard(error: unknown): void {
    if (this.loading) this.onCrash(error);
    this.dispose();
  }

  async dispose(): Promise<void> {
    const old = this.loading;
    this.loading = undefined;
    await old?.then((model) => model.dispose()).catch(() => {});
  }
}
