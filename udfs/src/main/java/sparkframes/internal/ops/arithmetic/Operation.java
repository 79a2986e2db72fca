package sparkframes.internal.ops.arithmetic;

import java.util.List;
import java.util.Locale;
import sparkframes.internal.function.Parameter;
import sparkframes.internal.function.Signature;
import sparkframes.internal.function.ValueType;

/** An operation on two samples. */
public enum Operation {
  ADD("`a + b`", "frame_add(frame, 10)"),
  SUB("`a - b`", "frame_sub(frame, frame_blur(frame, 2))"),
  ABSDIFF("`abs(a - b)`", "frame_absdiff(frame, frame_flip(frame, 'horizontal'))"),
  MUL("`a * b`", "frame_mul(frame_convert(frame, 'rgb24'), 0.5)");

  private final String verb = name().toLowerCase(Locale.ROOT);
  private final Signature signature;

  Operation(String formula, String example) {
    signature =
        new Signature(
            "frame_" + verb,
            List.of(
                Parameter.frame("a"), Parameter.required("b", ValueType.Simple.FRAME_OR_NUMBER)),
            ValueType.Simple.FRAME,
            formula
                + " for every sample of every channel, chroma and alpha included, in the frame's"
                + " own sample values. `b` is a finite number, or a frame of the same size and"
                + " pixel format. Integers round and saturate; floats are not clipped.",
            example);
  }

  Signature signature() {
    return signature;
  }

  /** What the names of its kernels start with. */
  String verb() {
    return verb;
  }
}
