package sparkframes.internal.scan.read;

import java.io.Serializable;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.io.VideoSource;
import sparkframes.internal.scan.files.VideoFile;
import sparkframes.internal.scan.options.ScanOptions;

/**
 * Some frames of one video to read.
 *
 * @param path the value of the {@code path} column
 * @param source may fail for a file that is not there
 * @param carried what {@link OutputColumn.Carried} columns repeat
 */
public record VideoPart(
    @Nullable String path,
    Supplier<VideoSource> source,
    ScanOptions options,
    Span span,
    InternalRow carried) {

  /** Frame numbers from {@code start} up to but not including {@code end}. */
  public record Span(int start, int end) implements Serializable {
    public static final Span WHOLE = new Span(0, Integer.MAX_VALUE);
  }

  public static VideoPart of(VideoFile file, Span span, ScanOptions options, Configuration hadoop) {
    return new VideoPart(
        file.path(),
        () ->
            VideoSource.file(
                new Path(file.path()), file.sizeBytes(), file.modifiedMillis(), hadoop),
        options,
        span,
        file.partitionValues());
  }
}
