package sparkframes.internal.scan.plan;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;
import sparkframes.internal.scan.files.VideoFile;
import sparkframes.internal.scan.read.VideoPart;

/** The work of one task: stretches of files, in order of path and frame. */
public record VideoPartition(List<Split> splits) implements InputPartition {

  /** One stretch. */
  public record Split(VideoFile file, VideoPart.Span span) implements Serializable {}

  /** Joins neighbouring pieces of the same file. */
  static VideoPartition of(List<Piece> pieces) {
    List<Split> splits = new ArrayList<>();
    for (Piece piece : pieces) {
      int start = piece.span().start();
      if (!splits.isEmpty() && splits.get(splits.size() - 1).file().equals(piece.file())) {
        start = splits.remove(splits.size() - 1).span().start();
      }
      splits.add(new Split(piece.file(), new VideoPart.Span(start, piece.span().end())));
    }
    return new VideoPartition(splits);
  }
}
