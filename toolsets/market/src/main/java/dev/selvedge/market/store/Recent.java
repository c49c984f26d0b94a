package dev.selvedge.market.store;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Keeps the values that were used last, up to a total weight. Safe for several threads. */
public final class Recent<V> {
  private final LinkedHashMap<String, V> values = new LinkedHashMap<>(16, 0.75f, true);
  private final long capacity;
  private final ToIntFunction<V> weight;
  private long held;

  public Recent(long capacity, ToIntFunction<V> weight) {
    this.capacity = capacity;
    this.weight = weight;
  }

  public synchronized @Nullable V get(String key) {
    return values.get(key);
  }

  public synchronized void put(String key, V value) {
    V old = values.put(key, value);
    held += weight.applyAsInt(value) - (old == null ? 0 : weight.applyAsInt(old));
    while (held > capacity) {
      held -= weight.applyAsInt(requireNonNull(values.pollFirstEntry()).getValue());
    }
  }
}
