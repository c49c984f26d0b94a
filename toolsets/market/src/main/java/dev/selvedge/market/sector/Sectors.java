package dev.selvedge.market.sector;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** The sectors that were imported, together with those in the home's own file. */
public final class Sectors {
  /** Its members are lowercase, and need not be imported. */
  public record Sector(String name, List<String> symbols) {
    public boolean isNamed(String given) {
      return keyOf(name).equals(keyOf(given));
    }
  }

  record Kept(Map<String, List<String>> sectors) {}

  private final ToolsetContext context;

  public Sectors(ToolsetContext context) {
    this.context = context;
  }

  /** Layer-1, layer1 and sector_layer_1 are one sector. */
  static String keyOf(String name) {
    return name.toLowerCase(Locale.ROOT).replaceFirst("^sector_", "").replaceAll("[\\s_-]+", "");
  }

  /** A coin's bare name stands for its USDT market, where that is among the {@code markets}. */
  public List<Sector> all(List<String> markets) {
    Set<String> imported = Set.copyOf(markets);
    SectorGrouper roll = new SectorGrouper();
    BiConsumer<String, String> tag =
        (sector, symbol) ->
            roll.add(
                sector,
                imported.contains(symbol + "usdt") && !imported.contains(symbol)
                    ? symbol + "usdt"
                    : symbol);
    Path file = context.folder().resolve("sectors.yaml");
    if (Files.exists(file)) {
      Yaml.parse(Texts.read(file, 1 << 20), "sectors.yaml")
          .bind(Kept.class)
          .sectors()
          .forEach((name, its) -> its.forEach(it -> tag.accept(name, it.toLowerCase(Locale.ROOT))));
    }
    context
        .database()
        .forEach(
            "SELECT label, symbol FROM market_sector ORDER BY sector, symbol",
            row -> tag.accept(row.text("label"), row.text("symbol")));
    return roll.sectors();
  }

  /** Each takes the place of an imported sector of its name. */
  void replace(List<Sector> sectors) {
    context
        .database()
        .change(
            sql -> {
              for (Sector sector : sectors) {
                String key = keyOf(sector.name());
                sql.update("DELETE FROM market_sector WHERE sector = ?", key);
                for (String symbol : sector.symbols()) {
                  sql.update(
                      "INSERT INTO market_sector (sector, label, symbol) VALUES (?, ?, ?)",
                      key,
                      sector.name(),
                      symbol);
                }
              }
            });
  }

  /** Says whether one of this name had been imported. */
  boolean remove(String name) {
    return context.database().update("DELETE FROM market_sector WHERE sector = ?", keyOf(name)) > 0;
  }
}
