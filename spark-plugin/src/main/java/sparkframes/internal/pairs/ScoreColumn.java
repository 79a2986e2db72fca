package sparkframes.internal.pairs;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import sparkframes.internal.paired.Metric;

/** The columns of {@code video_quality} that hold scores. */
enum ScoreColumn {
  VMAF(Metric.VMAF),
  VMAF_BY_MODEL(Metric.VMAF),
  FEATURES(Metric.VMAF),
  PSNR_Y(Metric.PSNR),
  PSNR_CB(Metric.PSNR),
  PSNR_CR(Metric.PSNR),
  SSIM(Metric.SSIM),
  MS_SSIM(Metric.MS_SSIM),
  CAMBI(Metric.CAMBI);

  final Metric metric;

  ScoreColumn(Metric metric) {
    this.metric = metric;
  }

  static List<ScoreColumn> of(Set<Metric> metrics) {
    return Arrays.stream(values()).filter(column -> metrics.contains(column.metric)).toList();
  }

  static Optional<ScoreColumn> named(String name, Set<Metric> metrics) {
    return of(metrics).stream().filter(column -> column.columnName().equals(name)).findFirst();
  }

  String columnName() {
    return name().toLowerCase(Locale.ROOT);
  }

  StructField field() {
    boolean isMap = this == VMAF_BY_MODEL || this == FEATURES;
    return DataTypes.createStructField(
        columnName(),
        isMap
            ? DataTypes.createMapType(DataTypes.StringType, DataTypes.DoubleType, false)
            : DataTypes.DoubleType,
        true);
  }
}
