package sparkframes.internal.quality.ssim;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sparkframes.internal.function.Rows;
import sparkframes.internal.quality.FramePair;

/**
 * SSIM of one ladder on the CPU. Picture 0 is the reference. The rows of all pictures flow through
 * all levels together, so the reference's part is computed once and no level is held whole.
 */
final class HostSsim {
  private final List<Pyramid.Level> levels;
  private final List<WindowTerms> terms = new ArrayList<>();

  /** For each level after the first, one for each picture. */
  private final List<List<Halver>> halvers = new ArrayList<>();

  private final int[] rowsDone;

  private HostSsim(List<Pyramid.Level> levels, int pictures) {
    this.levels = levels;
    rowsDone = new int[levels.size()];
    levels.forEach(level -> terms.add(new WindowTerms(level, pictures)));
    for (int level = 1; level < levels.size(); level++) {
      Pyramid.Level source = levels.get(level - 1);
      Pyramid.Level halved = levels.get(level);
      halvers.add(Stream.generate(() -> new Halver(source, halved)).limit(pictures).toList());
    }
  }

  /** For each pair, the similarity at each level. */
  static List<List<Similarity>> compare(List<FramePair> pairs, Pyramid pyramid) {
    return Rows.runs(pairs, pair -> pair.reference().key()).stream()
        .flatMap(ladder -> compareLadder(ladder, pyramid))
        .toList();
  }

  private static Stream<List<Similarity>> compareLadder(List<FramePair> ladder, Pyramid pyramid) {
    List<BoxAverages> pictures = new ArrayList<>();
    pictures.add(new BoxAverages(ladder.get(0).reference(), pyramid));
    ladder.forEach(pair -> pictures.add(new BoxAverages(pair.distorted(), pyramid)));
    HostSsim ssim = new HostSsim(pyramid.levels(), pictures.size());
    float[][] rows = new float[pictures.size()][];
    for (int y = 0; y < pyramid.levels().get(0).height(); y++) {
      for (int picture = 0; picture < rows.length; picture++) {
        rows[picture] = pictures.get(picture).row(y);
      }
      ssim.push(0, rows);
    }
    return IntStream.range(1, pictures.size())
        .mapToObj(picture -> ssim.terms.stream().map(level -> level.means(picture)).toList());
  }

  private void push(int level, float[][] rows) {
    int y = rowsDone[level]++;
    terms.get(level).push(y, rows);
    int next = level + 1;
    if (next == levels.size()) {
      return;
    }
    List<Halver> pictures = halvers.get(level);
    for (int picture = 0; picture < rows.length; picture++) {
      pictures.get(picture).push(y, rows[picture]);
    }
    while (rowsDone[next] < levels.get(next).height()
        && Halver.lastSourceRow(rowsDone[next], levels.get(level)) == y) {
      push(
          next,
          pictures.stream().map(halver -> halver.row(rowsDone[next])).toArray(float[][]::new));
    }
  }
}
