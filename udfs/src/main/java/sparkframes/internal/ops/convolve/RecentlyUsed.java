package sparkframes.internal.ops.convolve;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** A map that forgets its least recently used entry beyond a size. Any thread may use it. */
final class RecentlyUsed<K, V> {
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;

  RecentlyUsed(int capacity) {
    this.capacity = capacity;
  }

  synchronized V get(K key, Function<K, V> create) {
    V value = entries.computeIfAbsent(key, create);
    if (entries.size() > capacity) {
      entries.remove(entries.keySet().iterator().next());
    }
    return value;
  }
}
