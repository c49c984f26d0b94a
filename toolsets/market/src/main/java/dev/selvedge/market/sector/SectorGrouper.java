package dev.selvedge.market.sector;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers tags into sectors, each under the first spelling of its name. */
final class SectorGrouper {
  private record Members(String name, Set<String> symbols) {}

  private final Map<String, Members> byKey = new LinkedHashMap<>();

  void add(String sector, String symbol) {
    byKey
        .computeIfAbsent(Sectors.keyOf(sector), _ -> new Members(sector, new LinkedHashSet<>()))
        .symbols()
        .add(symbol);
  }

  List<Sectors.Sector> sectors() {
    return byKey.values().stream()
        .map(it -> new Sectors.Sector(it.name(), List.copyOf(it.symbols())))
        .toList();
  }
}
