package sparkframes.internal.function;

import java.util.List;

/**
 * A function as SQL, {@code DESCRIBE FUNCTION} and the reference page show it.
 *
 * @param usage what it does, in Markdown sentences
 * @param example a SQL expression over a column named {@code frame}
 */
public record Signature(
    String name, List<Parameter> parameters, ValueType result, String usage, String example) {}
