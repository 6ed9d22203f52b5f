/** The model cannot be checked as it is written. */
export class ModelError extends Error {
  override readonly name = 'ModelError';
}
