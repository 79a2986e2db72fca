package sparkframes.internal.error;

import org.jspecify.annotations.Nullable;

/** A failure told in one sentence that names the file or argument and the cause. */
public final class FramesException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final String sentence;

  public FramesException(ErrorCode code, String sentence) {
    this(code, sentence, null);
  }

  public FramesException(ErrorCode code, String sentence, @Nullable Throwable cause) {
    super("[FRAMES_" + code + "] " + sentence, cause);
    this.code = code;
    this.sentence = sentence;
  }

  public ErrorCode code() {
    return code;
  }

  /** The message without its code. */
  public String sentence() {
    return sentence;
  }
}
