package sparkframes.internal.registry;

import java.util.ArrayList;
import java.util.List;
import sparkframes.internal.function.FrameFunction;

/** Every SQL function on frames, in the order of the reference page. */
public final class FunctionRegistry {
  private FunctionRegistry() {}

  public static List<FrameFunction> all() {
    List<FrameFunction> functions = new ArrayList<>();

    // Colour and geometry

    // Filters, arithmetic and statistics

    // Image files

    // Full-reference and banding metrics

    // VMAF

    return List.copyOf(functions);
  }
}
