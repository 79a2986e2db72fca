package sparkframes.internal.paired;

import java.io.Serializable;
import sparkframes.internal.frame.FrameFormat;

/** Throws a FramesException if the query's metrics cannot score against such a reference frame. */
public interface FormatCheck extends Serializable {
  void check(FrameFormat reference);
}
