package dev.selvedge.market.alert;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryReader;
import dev.selvedge.market.report.StudyFile;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.study.StudyContext;
import dev.selvedge.market.study.StudyTextFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The commands that keep and check alerts. No model is offered any of them. */
public final class AlertTools {
  record Addition(
      @Doc("Up to 63 letters, digits, '.', '_' and '-'") @Positional("NAME") String name,
      @Doc(StudyFile.DOC) @Positional("FILE") @LocalOnly @Nullable String file,
      @Doc("A research_query.v2 document, in the place of a file") @Nullable JsonNode document,
      @Doc("Counts the data after this time as new; by default only what is imported later")
          @Nullable String since,
      @Doc("Replaces an alert of this name, and forgets its recurrences") @Alias("replace")
          boolean force) {}

  /** One alert, or all. */
  public record Which(@Doc("Only this alert") @Positional("NAME") @Nullable String name) {}

  record Named(@Doc("A name from `market alerts list`") @Positional("NAME") String name) {}

  /** An alert as it is listed. */
  public record Entry(
      String name,
      String condition,
      JsonNode document,
      @Doc("The minute up to which every one of its markets has been checked")
          String checkedThrough,
      @Doc("Why it cannot be checked at all") @Nullable String problem,
      @Doc("What has not been checked, and why") List<String> caveats,
      @Doc("Its last 10, or with a name all that are kept") List<Recurrence> recurrences) {}

  /** In order of their names. */
  public record Listed(List<Entry> alerts) {}

  record Check(
      String name,
      @Doc("How often it recurred in the new data") long count,
      @Doc("The last 1,000 of those") List<Recurrence> recurrences,
      @Doc("Why it could not be checked") @Nullable String problem,
      @Doc("What could not be checked yet, and why") List<String> caveats) {}

  record Checks(@Doc("New recurrences of all alerts") long count, List<Check> alerts) {
    Optional<ToolError> shortfall() {
      List<String> failed =
          alerts.stream().filter(it -> it.problem() != null).map(Check::name).toList();
      return failed.isEmpty()
          ? Optional.empty()
          : Optional.of(
              ToolError.invalid(
                  "Not checked: "
                      + String.join(", ", failed)
                      + ". Import what they need, or remove them."));
    }
  }

  private final Environment environment;
  private final Alerts alerts;
  private final Supplier<StudyContext> studyContext;

  public AlertTools(ToolsetContext context, Supplier<StudyContext> studyContext) {
    this.environment = context.environment();
    this.alerts = new Alerts(context);
    this.studyContext = studyContext;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        writing("add_market_alert", Addition.class, Entry.class)
            .description("Saves a study's condition as an alert. Its period is dropped.")
            .command(
                "market alerts add",
                "Save a study's condition as an alert.",
                "market alerts add dip study.json")
            .view(AlertViews::added)
            .handler((input, _) -> add(input)),
        writing("check_market_alerts", Which.class, Checks.class)
            .description(
                "Checks alerts against the data imported since their last check, and gives each"
                    + " recurrence once. A recurrence predicts nothing.")
            .command(
                "market alerts check",
                "Report what has recurred in newly imported data.",
                "market alerts check")
            .view(AlertViews::checked)
            .shortfall(Checks::shortfall)
            .handler(this::check),
        Tool.named("list_market_alerts", Which.class, Listed.class)
            .description("Lists the alerts, with the recurrences that checks have found.")
            .effect(Effect.READ)
            .role(Role.READER)
            .traits(Trait.NOT_FOR_MODELS)
            .command(
                "market alerts list",
                "List the alerts, or the recurrences of one.",
                "market alerts list",
                "market alerts list dip")
            .view(AlertViews::listed)
            .handler(
                (input, _) ->
                    new Listed(
                        chosen(input).stream()
                            .map(it -> entry(it, input.name() == null ? 10 : Alerts.MOST_KEPT))
                            .toList())),
        writing("remove_market_alert", Named.class, Named.class)
            .description("Removes an alert, with its recurrences.")
            .command("market alerts remove", "Remove an alert.", "market alerts remove dip")
            .text(it -> "Removed " + it.name() + ".")
            .handler(
                (input, _) -> {
                  alerts.remove(alerts.get(input.name()));
                  return input;
                }));
  }

  private static <I, O> Tool.Builder<I, O> writing(String name, Class<I> input, Class<O> output) {
    return Tool.named(name, input, output)
        .effect(Effect.WRITE)
        .role(Role.OPERATOR)
        .traits(Trait.NOT_FOR_MODELS);
  }

  private List<Alert> chosen(Which which) {
    return which.name() == null ? alerts.all() : List.of(alerts.get(which.name()));
  }

  private Entry add(Addition input) {
    if (!input.name().matches("[A-Za-z0-9][\\w.-]{0,62}")) {
      throw ToolError.invalid("An alert's name has up to 63 letters, digits, '.', '_' and '-'.");
    }
    ObjectNode document = QueryReader.canonical(study(input));
    List<JsonNode> clauses = Query.timeless(document);
    document.putObject("where").putArray("all").addAll(clauses);
    Query query = studyContext.get().query(document, null);
    if (query.allClauses().isEmpty()) {
      throw ToolError.invalid("The study has no condition on a feature, so nothing could recur.");
    }
    alerts.add(
        input.name(),
        query.definition(),
        input.since() == null
            ? AlertChecker.fromNow(query)
            : new Alert.Checked(
                EpochMinutes.floor(EpochMinutes.require(input.since(), "since")),
                Map.of(),
                null,
                null),
        input.force());
    return entry(alerts.get(input.name()), 0);
  }

  private JsonNode study(Addition input) {
    if (input.file() != null && input.document() == null) {
      return StudyFile.read(environment, input.file()).document();
    }
    if (input.file() == null && input.document() != null) {
      return input.document();
    }
    throw ToolError.invalid("Give the study either as a file or as a document.");
  }

  private Entry entry(Alert alert, int recurrences) {
    int through =
        alert.checked().marks().values().stream()
            .mapToInt(Alert.Mark::through)
            .min()
            .orElse(alert.checked().since());
    String problem = null;
    List<String> caveats = List.of();
    try {
      Query query = studyContext.get().query(alert.document(), null);
      through = AlertCoverage.checkedThrough(query, alert.checked());
      caveats = AlertCoverage.caveats(query, alert.checked());
    } catch (ToolError e) {
      problem = QueryErrors.forPerson(e).getMessage();
    }
    return new Entry(
        alert.name(),
        String.join("; ", StudyTextFormatter.conditions(alert.document())),
        alert.document(),
        EpochMinutes.text(through),
        problem,
        caveats,
        alerts.recurrences(alert, recurrences));
  }

  private Checks check(Which which, Call call) {
    List<Check> checks = chosen(which).stream().map(it -> check(it, call)).toList();
    return new Checks(checks.stream().mapToLong(Check::count).sum(), checks);
  }

  /** One that fails stops no other, and keeps its place. */
  private Check check(Alert first, Call call) {
    try {
      for (Alert alert = first; ; alert = alerts.get(first.name())) {
        Query query = studyContext.get().query(alert.document(), null);
        AlertChecker.Found found =
            AlertChecker.look(
                studyContext.get(),
                query,
                alert.checked(),
                alerts.recurrences(alert, Alerts.MOST_KEPT),
                call);
        if (alerts.advance(alert, found)) {
          return new Check(
              alert.name(),
              found.count(),
              found.latest(),
              null,
              AlertCoverage.caveats(query, found.checked()));
        }
      }
    } catch (ToolError e) {
      call.progress().checkCancelled();
      return new Check(
          first.name(), 0, List.of(), QueryErrors.forPerson(e).getMessage(), List.of());
    }
  }
}
