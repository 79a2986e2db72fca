package sparkframes.internal.scan.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.scan.files.HadoopConf;
import sparkframes.internal.scan.files.VideoFile;
import sparkframes.internal.scan.options.OnError;
import sparkframes.internal.scan.options.ScanOptions;
import sparkframes.internal.scan.read.ReadRequest;
import sparkframes.internal.scan.read.VideoPart;

/**
 * Turns files into partitions of balanced decoding cost. A file that is large enough to unbalance
 * the job is indexed and cut at keyframes; the others are judged by their size and packed whole.
 */
public final class PartitionPlanner {
  /** Costs are in pixels decoded. A tenth of a bit for each is usual for delivered video. */
  private static final double PIXELS_PER_BYTE = 80;

  private static final double OPENING_COST = 1e6;
  private static final double LEAST_PARTITION_COST = 2e7;
  private static final long ASSUMED_FRAME_PIXELS = 1280 * 720;
  private static final int PIECES_PER_SLOT = 24;

  /** A limit up to this is met sooner than files could be indexed. */
  private static final long SMALL_LIMIT = 1000;

  private static final int MOST_FILES_ON_DRIVER = 4;
  private static final long MOST_BYTES_ON_DRIVER = 256L << 20;

  private final SparkSession spark;
  private final FileCutter cutter;
  private final int slots;
  private final long maxPartitionBytes;

  public PartitionPlanner(
      SparkSession spark,
      FramesConf conf,
      ScanOptions options,
      ReadRequest request,
      HadoopConf hadoop) {
    this.spark = spark;
    this.cutter =
        new FileCutter(options, request, hadoop, conf.get(Settings.SPLIT_FRAMES).orElse(null));
    this.slots = SplitSizing.slotsOf(spark);
    this.maxPartitionBytes = spark.sessionState().conf().filesMaxPartitionBytes();
  }

  /** The partitions keep the order of the files. */
  public ScanPlan plan(List<VideoFile> files) {
    Map<String, FileCutter.Result> indexed = new HashMap<>();
    long bytesRead = 0;
    for (FileCutter.Result result : cutAll(ordersFor(files))) {
      bytesRead += result.bytesRead();
      if (result.isIndexed()) {
        indexed.put(result.file().path(), result);
      }
    }
    double costPerByte = costPerByte(indexed.values());
    List<Piece> pieces = new ArrayList<>();
    long certainRows = 0;
    boolean rowsAreCertain =
        cutter.options().onError() == OnError.FAIL && !cutter.options().ignoreMissingFiles();
    for (VideoFile file : files) {
      FileCutter.Result result = indexed.get(file.path());
      if (result == null) {
        pieces.add(guess(file, costPerByte));
      } else {
        pieces.addAll(result.pieces());
        certainRows += result.pieces().stream().mapToLong(Piece::rows).sum();
      }
      if (rowsAreCertain && certainRows >= cutter.request().limit()) {
        break;
      }
    }
    return new ScanPlan(
        group(pieces).stream().map(VideoPartition::of).toList(),
        pieces.stream().mapToLong(Piece::rows).sum(),
        pieces.stream().mapToDouble(piece -> (double) piece.rows() * piece.frameBytes()).sum(),
        files.size(),
        indexed.size(),
        bytesRead);
  }

  private List<FileCutter.Order> ordersFor(List<VideoFile> files) {
    if (cutter.leastRows() != null) {
      return files.stream().map(file -> new FileCutter.Order(file, 1)).toList();
    }
    ReadRequest request = cutter.request();
    if (!request.needsDecoding(cutter.options()) || request.limit() <= SMALL_LIMIT) {
      return List.of();
    }
    long slotBytes = files.stream().mapToLong(VideoFile::sizeBytes).sum() / slots;
    // Size is a poor guide to cost, and among few files its errors do not cancel.
    long wholeFileBytes =
        files.size() <= 2 * slots ? -1 : Math.min(maxPartitionBytes, slotBytes / 4);
    List<VideoFile> large =
        files.stream().filter(file -> file.sizeBytes() > wholeFileBytes).toList();
    long pieceBytes = Math.max(1, Math.min(maxPartitionBytes / 8, slotBytes / PIECES_PER_SLOT));
    long leastPieces = 1 + (long) slots * PIECES_PER_SLOT / Math.max(1, large.size());
    return large.stream()
        .map(
            file ->
                new FileCutter.Order(file, Math.max(leastPieces, file.sizeBytes() / pieceBytes)))
        .toList();
  }

  private List<FileCutter.Result> cutAll(List<FileCutter.Order> orders) {
    long bytes = orders.stream().mapToLong(order -> order.file().sizeBytes()).sum();
    if (orders.size() <= MOST_FILES_ON_DRIVER && bytes <= MOST_BYTES_ON_DRIVER) {
      return orders.stream().map(cutter::cut).toList();
    }
    long tasks = Math.min(orders.size(), Math.max(2L * slots, bytes / (8 * maxPartitionBytes)));
    return CuttingJob.run(spark, cutter, orders, (int) tasks);
  }

  /** The indexed files show what the rest may cost, sampling and filters included. */
  private static double costPerByte(Collection<FileCutter.Result> indexed) {
    double cost =
        indexed.stream().flatMap(result -> result.pieces().stream()).mapToDouble(Piece::cost).sum();
    double bytes = indexed.stream().mapToLong(result -> result.file().sizeBytes()).sum();
    return cost > 0 ? cost / bytes : PIXELS_PER_BYTE;
  }

  private static Piece guess(VideoFile file, double costPerByte) {
    long rows = 1 + (long) (file.sizeBytes() * PIXELS_PER_BYTE / ASSUMED_FRAME_PIXELS);
    return new Piece(
        file,
        VideoPart.Span.WHOLE,
        OPENING_COST + file.sizeBytes() * costPerByte,
        rows,
        ASSUMED_FRAME_PIXELS * 3 / 2);
  }

  private List<List<Piece>> group(List<Piece> pieces) {
    Long leastRows = cutter.leastRows();
    if (leastRows == null) {
      return new SplitSizing(slots, LEAST_PARTITION_COST, maxPartitionBytes * PIXELS_PER_BYTE)
          .group(pieces, Piece::cost);
    }
    List<List<Piece>> groups = new ArrayList<>();
    long remaining = pieces.stream().mapToLong(Piece::rows).sum();
    long filled = 0;
    int start = 0;
    for (int end = 1; end <= pieces.size(); end++) {
      filled += pieces.get(end - 1).rows();
      if (end == pieces.size() || (filled >= leastRows && remaining - filled >= leastRows)) {
        groups.add(pieces.subList(start, end));
        remaining -= filled;
        filled = 0;
        start = end;
      }
    }
    return groups;
  }
}
