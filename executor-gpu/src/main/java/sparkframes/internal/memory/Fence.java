package sparkframes.internal.memory;

/** A point in a queue of device work, before which some memory is still in use. Nothing throws. */
public interface Fence {

  /** A queue whose work runs in order. */
  interface Queue {
    /** A fence behind all that has been queued so far. Taking it costs no driver call. */
    Fence now();
  }

  Queue queue();

  /** Answers without asking the driver. */
  boolean isKnownPassed();

  /** Asks the driver, without waiting. */
  boolean poll();

  /** Returns when the work before it can no longer touch memory, also because it failed. */
  void awaitQuietly();
}
