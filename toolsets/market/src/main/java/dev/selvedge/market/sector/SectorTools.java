package dev.selvedge.market.sector;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Revision;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The commands that import, list and remove sectors. */
public final class SectorTools {
  record Source(
      @Doc("A table of symbol and sector, a YAML or JSON map of sectors, or Binance's exchangeInfo")
          @Positional("FILE")
          @LocalOnly
          String file) {}

  record Named(@Doc("A name from `market sectors list`") @Positional("SECTOR") String sector) {}

  record Entry(
      @Untrusted String name,
      @Doc("How many markets it names") int tagged,
      @Doc("Those of them that have candles") List<String> imported) {}

  record Listed(
      List<Entry> sectors,
      @Doc("The first 25 entries that were left out") @Untrusted List<String> skipped) {
    View view() {
      if (sectors.isEmpty()) {
        return new View()
            .hint("There is no sector. Add some", "selvedge market sectors import FILE");
      }
      View view =
          new View()
              .table(
                  List.of("Sector", "Tagged", "Imported", "Markets"),
                  sectors,
                  it ->
                      List.of(
                          Tone.STRONG.of(it.name()),
                          Tone.PLAIN.of(Units.number(it.tagged())),
                          Tone.PLAIN.of(Units.number(it.imported().size())),
                          Tone.PLAIN.of(String.join(", ", it.imported()))));
      skipped.forEach(it -> view.line(Tone.WARNING.of("Left out. " + it)));
      return view;
    }
  }

  private final Environment environment;
  private final Sectors sectors;
  private final Supplier<MarketDataStore> dataStore;

  public SectorTools(
      Environment environment, Sectors sectors, Supplier<MarketDataStore> dataStore) {
    this.environment = environment;
    this.sectors = sectors;
    this.dataStore = dataStore;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named("import_market_sectors", Source.class, Listed.class)
            .description(
                "Imports sector tags. Each sector in the file replaces an imported one of its"
                    + " name.")
            .effect(Effect.WRITE)
            .role(Role.ADMIN)
            .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
            .command(
                "market sectors import",
                "Import sector tags from a file.",
                "market sectors import sectors.csv")
            .view(Listed::view)
            .handler((input, _) -> take(input)),
        Tool.named("list_market_sectors", Tool.NoInput.class, Listed.class)
            .description("Lists the sectors, with those of their markets that are imported.")
            .effect(Effect.READ)
            .role(Role.READER)
            .traits(Trait.NOT_FOR_MODELS)
            .command("market sectors list", "List the sectors.", "market sectors list")
            .view(Listed::view)
            .handler((_, _) -> new Listed(entries(_ -> true), List.of())),
        Tool.named("remove_market_sector", Named.class, Named.class)
            .description("Removes an imported sector. Its markets stay.")
            .effect(Effect.WRITE)
            .role(Role.ADMIN)
            .traits(Trait.NOT_FOR_MODELS)
            .command(
                "market sectors remove",
                "Remove an imported sector.",
                "market sectors remove layer1")
            .text(it -> "Removed " + it.sector() + ".")
            .handler((input, _) -> remove(input)));
  }

  private Listed take(Source source) {
    TagFile file = TagFile.read(environment.resolve(source.file()));
    sectors.replace(file.sectors());
    Set<String> named =
        file.sectors().stream().map(it -> Sectors.keyOf(it.name())).collect(Collectors.toSet());
    return new Listed(entries(it -> named.contains(Sectors.keyOf(it.name()))), file.skipped());
  }

  private Named remove(Named input) {
    if (!sectors.remove(input.sector())) {
      throw ToolError.notFound(
          "No imported sector is named '"
              + Texts.shorten(input.sector(), 60)
              + "'. `selvedge market sectors list` names them; one in market/sectors.yaml in the"
              + " home is removed there.");
    }
    return input;
  }

  private List<Entry> entries(Predicate<Sectors.Sector> wanted) {
    Set<String> markets = Set.copyOf(markets());
    return sectors.all(markets()).stream()
        .filter(wanted)
        .map(
            it ->
                new Entry(
                    it.name(),
                    it.symbols().size(),
                    it.symbols().stream().filter(markets::contains).toList()))
        .toList();
  }

  private List<String> markets() {
    return dataStore.get().current().map(Revision::symbols).orElse(List.of());
  }
}
