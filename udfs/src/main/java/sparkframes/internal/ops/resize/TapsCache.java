package sparkframes.internal.ops.resize;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The filters used last, so that a batch does not compute its weights again. */
final class TapsCache {
  /** A filter holds at most about a megabyte. */
  private static final int CAPACITY = 64;

  private static final Map<Object, Object> BY_KEY = new LinkedHashMap<>(16, 0.75f, true);

  private TapsCache() {}

  static <T> T get(Object key, Class<T> type, Supplier<T> compute) {
    synchronized (BY_KEY) {
      Object known = BY_KEY.get(key);
      if (known != null) {
        return type.cast(known);
      }
    }
    T made = compute.get();
    synchronized (BY_KEY) {
      BY_KEY.put(key, made);
      if (BY_KEY.size() > CAPACITY) {
        BY_KEY.remove(BY_KEY.keySet().iterator().next());
      }
    }
    return made;
  }
}
