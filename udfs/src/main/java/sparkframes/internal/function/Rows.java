package sparkframes.internal.function;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import sparkframes.internal.gpu.Addresses;

/** Cuts a batch into the pieces that one launch can serve. */
public final class Rows {
  private Rows() {}

  /** Runs of neighbouring rows with equal keys, in order, none longer than one launch takes. */
  public static <T> List<List<T>> runs(List<T> rows, Function<T, ?> key) {
    List<List<T>> runs = new ArrayList<>();
    int start = 0;
    while (start < rows.size()) {
      Object first = key.apply(rows.get(start));
      int limit = Math.min(rows.size(), start + Addresses.CAPACITY);
      int end = start + 1;
      while (end < limit && first.equals(key.apply(rows.get(end)))) {
        end++;
      }
      runs.add(rows.subList(start, end));
      start = end;
    }
    return runs;
  }
}
