package dev.selvedge.gateway.report;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.apis.ApiRegistry;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.call.Gateway;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.report.advisory.AdvisoryLists;
import dev.selvedge.gateway.report.collect.AlarmArchive;
import dev.selvedge.gateway.report.collect.Alarms;
import dev.selvedge.gateway.report.collect.Collector;
import dev.selvedge.gateway.report.collect.OrchestratorReader;
import dev.selvedge.gateway.report.figures.ReportCalculator;
import dev.selvedge.io.file.AtomicFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The {@code report} commands. They work on this machine's files, so none is served. */
public final class ReportTools {
  private static final int MAX_FILE = 512 << 20;

  record FromBundle(
      @Doc("The bundle.json from `report collect`") @Positional("BUNDLE") String bundle,
      @Doc("Where to write; metrics.json beside it by default") @Nullable String out) {}

  record FromMetrics(
      @Doc("The metrics.json from `report compute`") @Positional("METRICS") String metrics,
      @Doc("Also write the template to this file; what it held is kept as FILE.bak")
          @Nullable String out) {}

  record Draft(
      @Doc("The metrics.json from `report compute`") @Positional("METRICS") String metrics,
      @Doc("The prose, in the form of the template") @Positional("NARRATIVE") String narrative) {}

  record Finished(
      @Doc("The metrics.json from `report compute`") @Positional("METRICS") String metrics,
      @Doc("The prose; plain prose is used without it") @Positional("NARRATIVE")
          @Nullable String narrative,
      @Doc("Where to write; report.html beside the metrics by default") @Nullable String out) {}

  record Archive(
      @Doc("The Orchestrator; may be left out if there is one") @Alias("api")
          @Nullable String orchestrator,
      @Doc("A folder for the archive, in place of the database") @Nullable String history) {}

  record Written(
      @Doc("The file that was written") String file,
      @Doc("The report's overall status, once it is computed")
          ReportMetrics.@Nullable Status status,
      @Doc("What could not be read") @Untrusted List<ReportMetrics.Gap> missing,
      @Doc("The appliances that some figure leaves out, for want of data") @Untrusted
          @Nullable List<String> leftOut) {}

  record Verdict(
      @Doc("Whether the prose may be rendered") boolean valid,
      @Doc("What must be fixed") List<String> problems) {}

  record Stored(
      @Doc("The Orchestrator") String orchestrator,
      @Doc("How many alarms were read and kept") int alarms) {}

  private final ToolsetContext context;
  private final ApiRegistry apis;
  private final Gateway gateway;

  public ReportTools(ToolsetContext context, ApiRegistry apis, Gateway gateway) {
    this.context = context;
    this.apis = apis;
    this.gateway = gateway;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        runTool(),
        collectTool(),
        computeTool(),
        templateTool(),
        validateTool(),
        renderTool(),
        storeTool());
  }

  private Tool<?, ?> runTool() {
    return declare(
            "run",
            ReportRequest.class,
            Written.class,
            "Collect, compute and render a report, with plain prose.",
            "--report availability",
            "--report incident --alarm-id 4711")
        .traits(Trait.AUDITED)
        .view(ReportTools::view)
        .handler(this::run);
  }

  private Tool<?, ?> collectTool() {
    return declare(
            "collect",
            ReportRequest.class,
            Written.class,
            "Read a report's data into bundle.json.",
            "--orchestrator lab --report availability --period last-month --out rep")
        .traits(Trait.AUDITED)
        .view(ReportTools::view)
        .handler(
            (order, call) -> {
              ReportData bundle = collect(order, call);
              return new Written(
                  folder(order).resolve("bundle.json").toString(),
                  null,
                  ReportCalculator.gaps(bundle),
                  null);
            });
  }

  private Tool<?, ?> computeTool() {
    return declare(
            "compute",
            FromBundle.class,
            Written.class,
            "Compute every figure of a report into metrics.json.",
            "rep/bundle.json")
        .view(ReportTools::view)
        .handler(
            (input, _) -> {
              Path file = beside(input.bundle(), "metrics.json", input.out());
              return written(file, compute(load(input.bundle(), ReportData.class), file));
            });
  }

  private Tool<?, ?> templateTool() {
    return declare(
            "template",
            FromMetrics.class,
            Narrative.class,
            "Give the sections, statuses and metric ids for the prose.",
            "rep/metrics.json --out rep/narrative.json")
        .handler(
            (input, _) -> {
              Narrative template = Narrative.plain(load(input.metrics(), ReportMetrics.class));
              if (input.out() != null) {
                replaceProse(
                    context.environment().resolve(input.out()), Json.pretty(template) + "\n");
              }
              return template;
            });
  }

  /** Unlike a report's other files, someone's prose cannot be made again. */
  private static void replaceProse(Path file, String template) {
    String old = Files.isRegularFile(file) ? Texts.read(file, MAX_FILE) : template;
    if (!old.equals(template)) {
      AtomicFile.write(file.resolveSibling(file.getFileName() + ".bak"), old);
    }
    AtomicFile.write(file, template);
  }

  private Tool<?, ?> validateTool() {
    return declare(
            "validate",
            Draft.class,
            Verdict.class,
            "Check that prose types no number and contradicts no status.",
            "rep/metrics.json rep/narrative.json")
        .text(
            verdict ->
                verdict.valid() ? "The prose is valid." : String.join("\n", verdict.problems()))
        .shortfall(
            verdict ->
                verdict.valid()
                    ? Optional.empty()
                    : Optional.of(
                        ToolError.invalid(
                            "The prose has "
                                + Units.count(verdict.problems().size(), "problem")
                                + ".")))
        .handler(
            (input, _) -> {
              List<String> problems =
                  load(input.narrative(), Narrative.class)
                      .problems(load(input.metrics(), ReportMetrics.class));
              return new Verdict(problems.isEmpty(), problems);
            });
  }

  private Tool<?, ?> renderTool() {
    return declare(
            "render",
            Finished.class,
            Written.class,
            "Draw a report as one printable HTML file.",
            "rep/metrics.json rep/narrative.json --out rep/report.html")
        .view(ReportTools::view)
        .handler(
            (input, _) -> {
              ReportMetrics metrics = load(input.metrics(), ReportMetrics.class);
              return render(
                  metrics,
                  input.narrative() == null
                      ? Narrative.plain(metrics)
                      : load(input.narrative(), Narrative.class),
                  beside(input.metrics(), "report.html", input.out()));
            });
  }

  private Tool<?, ?> storeTool() {
    return declare(
            "store",
            Archive.class,
            Stored.class,
            "Keep the Orchestrator's alarms beyond its seven days. Run it daily.",
            "--orchestrator lab")
        .traits(Trait.AUDITED)
        .text(
            stored ->
                "Kept "
                    + Units.count(stored.alarms(), "alarm")
                    + " of "
                    + stored.orchestrator()
                    + ".")
        .handler(
            (input, call) -> {
              ConnectedApi service = orchestrator(input.orchestrator());
              return new Stored(
                  service.name(),
                  new Alarms(
                          new OrchestratorReader(gateway, service, call),
                          archive(service, input.history()),
                          context.clock().instant())
                      .store());
            });
  }

  private static <I, O> Tool.Builder<I, O> declare(
      String word, Class<I> input, Class<O> output, String summary, String... examples) {
    return Tool.named(word + "_report", input, output)
        .description(summary)
        .effect(word.equals("validate") ? Effect.READ : Effect.WRITE)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
        .command(
            "report " + word,
            summary,
            Arrays.stream(examples)
                .map(example -> "report " + word + " " + example)
                .toArray(String[]::new));
  }

  private Written run(ReportRequest order, Call call) {
    ReportMetrics metrics = compute(collect(order, call), folder(order).resolve("metrics.json"));
    return render(metrics, Narrative.plain(metrics), folder(order).resolve("report.html"));
  }

  private ReportData collect(ReportRequest order, Call call) {
    ConnectedApi service = orchestrator(order.orchestrator());
    ReportData bundle =
        new Collector(
                new OrchestratorReader(gateway, service, call),
                archive(service, order.history()),
                order,
                context.clock().instant())
            .collect();
    AtomicFile.write(folder(order).resolve("bundle.json"), Json.compact(bundle) + "\n");
    return bundle;
  }

  private ReportMetrics compute(ReportData bundle, Path file) {
    ReportMetrics metrics = ReportCalculator.compute(bundle, new AdvisoryLists(context).joined());
    AtomicFile.write(file, Json.pretty(metrics) + "\n");
    return metrics;
  }

  private static Written render(ReportMetrics metrics, Narrative narrative, Path file) {
    List<String> problems = narrative.problems(metrics);
    if (!problems.isEmpty()) {
      throw ToolError.invalid(
          "The prose is not valid, so nothing was rendered. " + String.join(" ", problems));
    }
    AtomicFile.write(file, ReportPage.of(metrics, narrative));
    return written(file, metrics);
  }

  private ConnectedApi orchestrator(@Nullable String name) {
    if (apis.get(name).kind() != ApiConfig.Kind.EDGECONNECT) {
      throw ToolError.invalid(
          "Reports are made from an API that was added with --kind edgeconnect. `selvedge api demo`"
              + " starts a simulated one.");
    }
    return apis.open(name);
  }

  private AlarmArchive archive(ConnectedApi service, @Nullable String history) {
    return history == null
        ? new AlarmArchive.InDatabase(context.database(), service.name())
        : new AlarmArchive.InFile(
            context
                .environment()
                .resolve(history)
                .resolve(service.name())
                .resolve("selvedge-alarms.json"));
  }

  private <T> T load(String path, Class<T> type) {
    JsonNode tree = Json.parse(Texts.read(context.environment().resolve(path), MAX_FILE), path);
    if (tree.path("format").asInt(1) > 1) {
      throw ToolError.conflict(path + " was written by a newer Selvedge. Upgrade this one.");
    }
    try {
      if (type != ReportData.class && !tree.path("sections").isArray()) {
        throw ToolError.invalid("It has no list of 'sections'.");
      }
      return Binder.TOLERANT.bind(tree, type, "");
    } catch (ToolError e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          path
              + " is not a report's "
              + type.getSimpleName().toLowerCase(Locale.ROOT)
              + " file. "
              + e.getMessage(),
          e);
    }
  }

  private Path folder(ReportRequest order) {
    return context.environment().resolve(requireNonNullElse(order.out(), "report"));
  }

  private Path beside(String input, String usualName, @Nullable String chosen) {
    return chosen == null
        ? context.environment().resolve(input).resolveSibling(usualName)
        : context.environment().resolve(chosen);
  }

  private static Written written(Path file, ReportMetrics metrics) {
    List<String> leftOut =
        metrics.sections().stream()
            .flatMap(section -> Stream.ofNullable(section.covers()))
            .flatMap(covers -> covers.leftOut().stream())
            .distinct()
            .toList();
    return new Written(
        file.toString(), metrics.status(), metrics.missing(), leftOut.isEmpty() ? null : leftOut);
  }

  private static View view(Written written) {
    View view =
        new View()
            .line(
                View.Tone.PLAIN.of("Wrote "),
                View.Tone.CODE.of(written.file()),
                View.Tone.PLAIN.of(
                    written.status() == null
                        ? ""
                        : " (status: " + written.status().label().toLowerCase(Locale.ROOT) + ")"));
    written.missing().stream()
        .limit(10)
        .forEach(
            gap ->
                view.line(
                    View.Tone.WARNING.of("missing "),
                    View.Tone.PLAIN.of(gap.what() + ": " + gap.why())));
    return written.leftOut() == null
        ? view
        : view.line(
            View.Tone.WARNING.of("left out "),
            View.Tone.PLAIN.of(String.join(", ", written.leftOut())));
  }
}
