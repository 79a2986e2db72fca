package sparkframes.internal.function;

import jdk.incubator.vector.IntVector;

/** Says whether CPU code may load the classes that use the incubating Vector API. */
public final class VectorApi {
  private static final boolean AVAILABLE =
      ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent() && Hardware.hasVectors();

  private VectorApi() {}

  /** True where the JVM was started with the module and the processor has 128-bit vectors. */
  public static boolean isAvailable() {
    return AVAILABLE;
  }

  /** A class of its own, so that it is not loaded without the module. */
  private static final class Hardware {
    static boolean hasVectors() {
      return IntVector.SPECIES_PREFERRED.vectorBitSize() >= 128;
    }
  }
}
