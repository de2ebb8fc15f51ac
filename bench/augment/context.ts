export interface Context {
  /** Holds intents/ and peer-outputs/. */
  data: string;
  scratch: string;
  model?: string;
  /** Too little work to measure, for checking that everything runs. */
  quick?: boolean;
}
