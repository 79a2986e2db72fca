package sparkframes.internal.scan.read;

import java.io.Serializable;
import org.apache.spark.sql.types.DataType;

/** A column of the batches that a read gives. */
public sealed interface OutputColumn extends Serializable
    permits VideoColumn, OutputColumn.Carried {
  DataType type();

  /** A field of the row that comes with each video: a partition value, or a table's column. */
  record Carried(int ordinal, DataType type) implements OutputColumn {}
}
