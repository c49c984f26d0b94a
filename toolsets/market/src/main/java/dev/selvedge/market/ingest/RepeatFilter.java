package dev.selvedge.market.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Tells the events that a file has listed before, however long ago. */
final class RepeatFilter {
  private record Block(String symbol, long number) {}

  /** Ids follow each other, so a bit for each is enough. */
  private final Map<Block, BitSet> ids = new HashMap<>();

  private final Set<UUID> lines = new HashSet<>();

  boolean hasSeen(String symbol, long id) {
    BitSet block = ids.computeIfAbsent(new Block(symbol, id >> 10), _ -> new BitSet());
    boolean seen = block.get((int) (id & 1023));
    block.set((int) (id & 1023));
    return seen;
  }

  boolean hasSeen(List<String> cells) {
    return !lines.add(UUID.nameUUIDFromBytes(String.join("\n", cells).getBytes(UTF_8)));
  }
}
