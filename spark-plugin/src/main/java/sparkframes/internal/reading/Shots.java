package sparkframes.internal.reading;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.ops.scene.AdaptiveCuts;

/** Turns the scores of one video's frames into the rows of {@code video_scenes}. */
final class Shots {
  static final StructType SCHEMA =
      StructType.fromDDL(
          """
          path string, scene bigint, start_frame bigint, end_frame bigint,
          start_s double, end_s double, error string""");

  private record Scored(long index, double startSeconds, double endSeconds, double score) {}

  private final List<Scored> frames = new ArrayList<>();
  private final Set<String> errors = new TreeSet<>();

  /** Frames may come in any order. */
  void addFrame(long index, double timeSeconds, double durationSeconds, double score) {
    frames.add(new Scored(index, timeSeconds, timeSeconds + durationSeconds, score));
  }

  void addError(String error) {
    errors.add(error);
  }

  /** The shots in order, and then a row for each error. */
  List<InternalRow> rows(@Nullable String path, AdaptiveCuts detector) {
    frames.sort(Comparator.comparingLong(Scored::index));
    int[] cuts = detector.find(frames.stream().mapToDouble(Scored::score).toArray());
    List<InternalRow> rows = new ArrayList<>();
    for (int scene = 0; !frames.isEmpty() && scene <= cuts.length; scene++) {
      boolean isLast = scene == cuts.length;
      Scored first = frames.get(scene == 0 ? 0 : cuts[scene - 1]);
      Scored last = frames.get((isLast ? frames.size() : cuts[scene]) - 1);
      rows.add(
          new NamedRow(SCHEMA)
              .set("path", path)
              .set("scene", (long) scene)
              .set("start_frame", first.index())
              .set("end_frame", last.index() + 1)
              .set("start_s", first.startSeconds())
              .set("end_s", isLast ? last.endSeconds() : frames.get(cuts[scene]).startSeconds())
              .row());
    }
    errors.forEach(
        error -> rows.add(new NamedRow(SCHEMA).set("path", path).set("error", error).row()));
    return rows;
  }
}
