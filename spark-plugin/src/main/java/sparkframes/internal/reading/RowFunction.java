package sparkframes.internal.reading;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Makes rows from the arguments of one row. Implement it as a record. */
interface RowFunction extends Serializable {
  String name();

  StructType schema();

  /** Runs in a task. The arguments and the results are Catalyst values. */
  List<InternalRow> rows(List<@Nullable Object> arguments);
}
