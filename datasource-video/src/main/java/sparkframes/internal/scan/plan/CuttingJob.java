package sparkframes.internal.scan.plan;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/** Cuts files on executors. Values travel as bytes, because Kryo cannot serialize records. */
final class CuttingJob {
  private CuttingJob() {}

  static List<FileCutter.Result> run(
      SparkSession spark, FileCutter cutter, List<FileCutter.Order> orders, int tasks) {
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .parallelize(orders.stream().map(SerializationUtils::serialize).toList(), tasks)
        .map(order -> SerializationUtils.serialize(cutter.cut(read(order, FileCutter.Order.class))))
        .collect()
        .stream()
        .map(result -> read(result, FileCutter.Result.class))
        .toList();
  }

  /** Classes are found by the loader of the caller, so it must be in the plugin's jar. */
  private static <T> T read(byte[] bytes, Class<T> type) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new FramesException(ErrorCode.INTERNAL, "Cannot read the plan of a file.", e);
    }
  }
}
