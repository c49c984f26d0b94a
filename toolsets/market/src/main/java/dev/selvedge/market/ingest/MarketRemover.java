package dev.selvedge.market.ingest;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.RevisionBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Makes a revision without some markets, such as the demo's or one imported under a wrong name. */
public final class MarketRemover {
  record Input(
      @Doc("Symbols; one that ends in * stands for all that start so")
          @Positional("SYMBOL")
          @Range(min = 1)
          List<String> symbols) {}

  record Output(
      @Doc("The symbols that were taken out") List<String> removed,
      @Doc("Names the data that is left") String revision,
      @Doc("Still has them, for results that were computed on it") String previousRevision) {}

  private MarketRemover() {}

  public static Tool<?, ?> tool(Supplier<MarketDataStore> dataStore) {
    return Tool.named("remove_market_data", Input.class, Output.class)
        .description(
            "Makes a revision without some markets. Earlier revisions keep them, so no disk is"
                + " freed.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS)
        .command("market remove", "Leave markets out from now on.", "market remove 'synthetic*'")
        .text(
            it ->
                "Removed " + String.join(", ", it.removed()) + ". Revision " + it.revision() + ".")
        .handler((input, call) -> remove(dataStore.get(), input.symbols(), call.progress()));
  }

  private static Output remove(
      MarketDataStore dataStore, List<String> patterns, Progress progress) {
    try (RevisionBuilder draft = new RevisionBuilder(dataStore, progress)) {
      Revision before = dataStore.revision(null);
      Set<String> removed = new TreeSet<>();
      for (String pattern : patterns) {
        String name = pattern.toLowerCase(Locale.ROOT);
        List<String> fitting =
            before.partitions().stream()
                .map(Partition::symbol)
                .filter(
                    it ->
                        name.endsWith("*")
                            ? it.startsWith(name.substring(0, name.length() - 1))
                            : it.equals(name))
                .toList();
        if (fitting.isEmpty()) {
          throw ToolError.notFound(
              "No market is named '" + pattern + "'. `selvedge market instruments` lists them.");
        }
        removed.addAll(fitting);
      }
      draft.remove(removed);
      return new Output(List.copyOf(removed), draft.commit().id(), before.id());
    }
  }
}
