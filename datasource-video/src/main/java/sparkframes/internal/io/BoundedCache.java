package sparkframes.internal.io;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongBiFunction;

/** Keeps the most recently used values, up to a size in bytes. Any thread may use it. */
public final class BoundedCache<K, V> {
  private final long mostBytes;
  private final ToLongBiFunction<K, V> bytesOf;
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
  private long heldBytes;

  public BoundedCache(long mostBytes, ToLongBiFunction<K, V> bytesOf) {
    this.mostBytes = mostBytes;
    this.bytesOf = bytesOf;
  }

  public synchronized Optional<V> find(K key) {
    return Optional.ofNullable(entries.get(key));
  }

  /** A value larger than the whole cache is not kept. */
  public synchronized void put(K key, V value) {
    long bytes = bytesOf.applyAsLong(key, value);
    if (bytes > mostBytes || entries.putIfAbsent(key, value) != null) {
      return;
    }
    heldBytes += bytes;
    for (Iterator<Map.Entry<K, V>> oldest = entries.entrySet().iterator();
        heldBytes > mostBytes;
        oldest.remove()) {
      Map.Entry<K, V> entry = oldest.next();
      heldBytes -= bytesOf.applyAsLong(entry.getKey(), entry.getValue());
    }
  }
}
