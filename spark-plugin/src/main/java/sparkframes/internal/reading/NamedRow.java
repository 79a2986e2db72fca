package sparkframes.internal.reading;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Fills in a row by column name. What is not set is null. */
record NamedRow(StructType schema, InternalRow row) {

  NamedRow(StructType schema) {
    this(schema, new GenericInternalRow(schema.size()));
  }

  NamedRow set(String column, @Nullable Object value) {
    row.update(
        schema.fieldIndex(column),
        value instanceof String text ? UTF8String.fromString(text) : value);
    return this;
  }
}
