package sparkframes.internal.scan.files;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * A file as it was listed.
 *
 * @param path qualified, as {@code binaryFile} spells it
 * @param partitionValues one value for each Hive-style partition column
 */
public record VideoFile(
    String path, long sizeBytes, long modifiedMillis, InternalRow partitionValues)
    implements Serializable {}
