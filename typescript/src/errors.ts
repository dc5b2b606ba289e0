/** Why a call failed. A held or refused write is a `Decision`, not an error. */
export class MemvouchError extends Error {
  override readonly name = "MemvouchError";

  constructor(
    /** The server's stable code, such as `not_found`, or `unavailable` if it did not answer. */
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
