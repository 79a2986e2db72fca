package sparkframes.internal.columnar;

import java.util.List;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.memory.Scope;

/** Builds Arrow-backed columns of any Spark type. Whoever makes a batch also closes it. */
public final class ArrowColumns {
  private static final BufferAllocator ALLOCATOR = new RootAllocator();

  private ArrowColumns() {}

  /**
   * A column with a copy of the values.
   *
   * @param values Catalyst values (Long, UTF8String, InternalRow, ArrayData and so on), Java
   *     strings, or nulls
   */
  public static ColumnVector of(DataType type, List<? extends @Nullable Object> values) {
    StructType schema = new StructType().add("value", type);
    VectorSchemaRoot root =
        VectorSchemaRoot.create(
            ArrowUtils.toArrowSchema(
                schema, "UTC", /* errorOnDuplicatedFieldNames= */ false, /* largeVarTypes= */ true),
            ALLOCATOR);
    try (Scope onFailure = new Scope()) {
      onFailure.own(root::close);
      root.getVector(0).setInitialCapacity(values.size());
      ArrowWriter writer = ArrowWriter.create(root);
      InternalRow row = new GenericInternalRow(1);
      for (Object value : values) {
        row.update(0, value instanceof String text ? UTF8String.fromString(text) : value);
        writer.write(row);
      }
      writer.finish();
      ColumnVector column = new ArrowColumnVector(root.getVector(0));
      onFailure.keepAll();
      return column;
    }
  }

  /** A column with one value for each item. */
  public static <T> ColumnVector of(
      DataType type, List<T> items, Function<? super T, ? extends @Nullable Object> value) {
    return of(type, items.stream().map(value).toList());
  }

  /** Bytes in all open Arrow vectors of this JVM. */
  public static long allocatedBytes() {
    return ALLOCATOR.getAllocatedMemory();
  }

  static BufferAllocator allocator() {
    return ALLOCATOR;
  }
}
