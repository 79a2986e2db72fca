package sparkframes.internal.scan.read;

import java.io.Serializable;
import java.util.List;
import sparkframes.internal.scan.options.OnError;
import sparkframes.internal.scan.options.ScanOptions;

/**
 * What a query wants of each video.
 *
 * @param limit the most rows that a partition need give
 */
public record ReadRequest(List<OutputColumn> columns, RowFilter filter, long limit)
    implements Serializable {

  public static final long NO_LIMIT = Long.MAX_VALUE;

  public boolean reads(VideoColumn column) {
    return columns.contains(column);
  }

  /** Where damage is tolerated, only decoding tells which frames become rows. */
  public boolean needsDecoding(ScanOptions options) {
    return reads(VideoColumn.FRAME)
        || reads(VideoColumn.PREVIOUS_FRAME)
        || options.onError() != OnError.FAIL;
  }
}
