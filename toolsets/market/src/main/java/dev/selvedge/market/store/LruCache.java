package dev.selvedge.market.store;

import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps the values that were used last. Safe for several threads. */
public final class LruCache<V> {
  private final LinkedHashMap<String, V> values = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;

  public LruCache(int capacity) {
    this.capacity = capacity;
  }

  public synchronized @Nullable V get(String key) {
    return values.get(key);
  }

  public synchronized void put(String key, V value) {
    values.put(key, value);
    if (values.size() > capacity) {
      values.pollFirstEntry();
    }
  }
}
