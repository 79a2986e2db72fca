package sparkframes.internal.device;

/** A driver call failed. The message is a clause that can follow a colon. */
public final class DeviceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** How far the damage reaches. */
  public enum Kind {
    /** The call found no memory. */
    OUT_OF_MEMORY,
    /** The call did nothing, and the context still works. */
    REFUSED,
    /** Every handle is gone, but the device can be opened again. */
    RESET,
    /** The context is unusable until the process ends. */
    POISONED
  }

  private final Kind kind;
  private final String reason;

  public DeviceException(Kind kind, String reason) {
    super(reason);
    this.kind = kind;
    this.reason = reason;
  }

  public Kind kind() {
    return kind;
  }

  public String reason() {
    return reason;
  }
}
