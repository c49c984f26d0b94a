package dev.selvedge.gateway.find;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.gateway.apis.ApiRegistry;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.spec.OperationName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the operations that a request in plain words needs. */
public final class FindOperations {
  private static final Pattern NEXT_STEP =
      Pattern.compile("(?i)[,;.]? (?:and then|then|and) (?=\\w+ \\w+)|[;.] ");
  private static final int MAX_STEPS = 3;

  /**
   * Suppliers take none of this many first places from a result with this share of the best score.
   */
  private static final int OWN_PLACES = 3;

  private static final double GOOD_SHARE = 0.6;

  /**
   * How many of the best operations have their suppliers offered, and at what share of their score.
   */
  private static final int SUPPLIED = 5;

  private static final double SUPPLIER_SHARE = 0.85;

  record Input(
      @Doc("May be left out if there is one API") @Alias("orchestrator") @Nullable String api,
      @Doc("What you want to do, in words")
          @Positional(value = "TEXT", words = true)
          @Range(min = 1, max = 4_000)
          String query,
      @Doc("10 by default") @Range(min = 1, max = 50) @Nullable Integer limit) {}

  record Found(String method, String path, @Untrusted String summary, @Nullable String supplies) {}

  record Output(List<Found> operations) {}

  private final ApiRegistry apis;
  private final OperationIndex index;
  private final Map<String, IdLookupFinder> suppliers = new ConcurrentHashMap<>();

  public FindOperations(ApiRegistry apis, OperationIndex index) {
    this.apis = apis;
    this.index = index;
  }

  public Tool<?, ?> tool() {
    return Tool.named("find_operations", Input.class, Output.class)
        .description(
            "Searches an API's spec for the operations that a task needs, with those that supply"
                + " their ids. Start here.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.AUDITED)
        .command("api find", "Search an API's operations.", "api find create a repository")
        .text(
            output ->
                output.operations().isEmpty()
                    ? "No operation matches. Try other words."
                    : output.operations().stream()
                        .map(found -> found.method() + " " + found.path() + ": " + explain(found))
                        .collect(joining("\n")))
        .view(
            output ->
                new View()
                    .table(
                        List.of("METHOD", "PATH", "SUMMARY"),
                        output.operations(),
                        found ->
                            List.of(
                                (found.method().equals("GET") ? Tone.GOOD : Tone.WARNING)
                                    .of(found.method()),
                                Tone.STRONG.of(found.path()),
                                Tone.PLAIN.of(explain(found)))))
        .handler(this::find);
  }

  private static String explain(Found found) {
    return found.summary() + (found.supplies() == null ? "" : " (gives " + found.supplies() + ")");
  }

  private Output find(Input input, Call call) {
    ConnectedApi service = apis.open(input.api());
    List<OperationName> routes = service.spec().routes().all();
    Map<OperationName, Double> scores = new HashMap<>();
    List<String> steps =
        NEXT_STEP.splitAsStream(input.query()).filter(step -> !step.isBlank()).toList();
    for (String step :
        steps.size() > 1 && steps.size() <= MAX_STEPS
            ? Stream.concat(Stream.of(input.query()), steps.stream()).toList()
            : List.of(input.query())) {
      OperationRanker ranker = new OperationRanker(step);
      ranker
          .rank(index.search(service.spec(), step, ranker.keywords(), call.progress()))
          .forEach(
              (number, score) -> {
                if (score > 0) {
                  scores.merge(routes.get(number), score, Math::max);
                }
              });
    }
    String typed = input.query().strip();
    routes.stream()
        .filter(
            route ->
                typed.equalsIgnoreCase(route.path().strip())
                    || typed.equalsIgnoreCase(route.label().strip()))
        .forEach(route -> scores.put(route, 2.0));
    Map<OperationName, String> supplies = addSuppliers(service, scores);
    return new Output(
        bestFirst(scores)
            .limit(requireNonNullElse(input.limit(), 10))
            .map(
                route ->
                    new Found(route.method(), route.path(), route.summary(), supplies.get(route)))
            .toList());
  }

  private Map<OperationName, String> addSuppliers(
      ConnectedApi service, Map<OperationName, Double> scores) {
    IdLookupFinder known =
        suppliers.computeIfAbsent(
            service.spec().id() + service.api().kind(), _ -> new IdLookupFinder(service));
    Map<OperationName, Double> own = Map.copyOf(scores);
    Map<OperationName, String> supplies = new HashMap<>();
    double ceiling =
        bestFirst(own)
            .limit(OWN_PLACES)
            .mapToDouble(route -> requireNonNull(own.get(route)))
            .filter(score -> score >= GOOD_SHARE)
            .min()
            .orElse(1);
    for (OperationName route : bestFirst(own).limit(SUPPLIED).toList()) {
      for (List<IdLookupFinder.Supplier> need : known.of(route)) {
        double share = requireNonNull(own.get(route));
        for (IdLookupFinder.Supplier supplier : need) {
          share *= SUPPLIER_SHARE; // Just under the ceiling, suppliers keep their own order.
          scores.merge(
              supplier.route(), Math.min(share, ceiling * (0.99 + share / 1_000)), Math::max);
          supplies.putIfAbsent(supplier.route(), supplier.parameter());
        }
      }
    }
    return supplies;
  }

  private static Stream<OperationName> bestFirst(Map<OperationName, Double> scores) {
    return scores.entrySet().stream()
        .sorted(
            Map.Entry.<OperationName, Double>comparingByValue()
                .reversed()
                .thenComparingInt(entry -> entry.getKey().number()))
        .map(Map.Entry::getKey);
  }
}
