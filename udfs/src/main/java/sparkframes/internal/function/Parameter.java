package sparkframes.internal.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One parameter of a function.
 *
 * @param defaultValue for an optional parameter that is left out
 * @param acceptsNull whether the function sees a null; otherwise null gives null
 * @param mustBeConstant whether analysis refuses a value that differs from row to row
 */
public record Parameter(
    String name,
    ValueType type,
    boolean isOptional,
    @Nullable Serializable defaultValue,
    boolean acceptsNull,
    boolean mustBeConstant) {

  public static Parameter frame(String name) {
    return required(name, ValueType.Simple.FRAME);
  }

  public static Parameter required(String name, ValueType type) {
    return new Parameter(name, type, false, null, false, false);
  }

  /** A null default makes the parameter accept null. */
  public static Parameter optional(
      String name, ValueType type, @Nullable Serializable defaultValue) {
    return new Parameter(name, type, true, defaultValue, defaultValue == null, false);
  }

  public Parameter acceptingNull() {
    return new Parameter(name, type, isOptional, defaultValue, true, mustBeConstant);
  }

  public Parameter constant() {
    return new Parameter(name, type, isOptional, defaultValue, acceptsNull, true);
  }
}
