package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import java.io.File;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the agent's model from the keys at hand, and checks that choice. */
public final class ModelSetup {
  public static final String NAME = "set_up_agent";

  /** What set-up is told. */
  public record Input(
      @Doc("PROVIDER/MODEL; by default the one in use, or one of the first provider that is found")
          @Nullable String model,
      @Doc("Also have the model call a tool, and check a local server's window") boolean test,
      @Doc("Only say what was found") boolean dryRun) {}

  /** A provider as this machine has it. */
  public record Found(
      @Doc("Its name") String provider,
      @Doc("The model that was proposed when it last listed them, if it has") @Untrusted
          String model,
      @Doc("Whether it has a key, or needs none and is installed") boolean ready,
      @Doc("The variable, or secret, for its key") @Nullable String key) {}

  /** What set-up found and did. */
  public record Output(
      @Doc("The model that is now in use") @Nullable String model,
      @Doc("Every provider, those that are ready first") List<Found> providers,
      @Doc("The model's answer to the test") @Untrusted @Nullable String answer,
      @Doc("What could not be checked or fetched") @Untrusted List<String> warnings) {}

  private final ToolsetContext context;
  private final Models models;
  private final ModelCatalog catalog;

  public ModelSetup(ToolsetContext context, Models models) {
    this.context = context;
    this.models = models;
    this.catalog = new ModelCatalog(context);
  }

  public Tool<?, ?> tool() {
    return Tool.forOwner(NAME, Input.class, Output.class, Effect.WRITE)
        .description(
            "Finds the model providers that have a key, and saves the agent's model in the"
                + " settings.")
        .traits(Trait.IDEMPOTENT, Trait.OPEN_WORLD)
        .view(ModelSetup::view)
        .handler(this::setUp);
  }

  private Output setUp(Input input, Call call) {
    List<Found> found =
        models.providers().stream()
            .map(this::examine)
            .sorted(Comparator.comparing(each -> !each.ready()))
            .toList();
    String current = context.setting(ModelSettings.DEFAULT);
    if (input.dryRun()) {
      return new Output(current.isBlank() ? null : current, found, null, List.of());
    }
    List<String> warnings = new ArrayList<>();
    String named = requireNonNullElse(input.model(), current);
    Model model = models.named(named.isBlank() ? propose(found, call, warnings) : named);
    if (!named.isBlank()) {
      checkIsListed(model, call, warnings);
    }
    String answer = null;
    if (input.test()) {
      ModelTrial trial = new ModelTrial(model, new Cancellation());
      answer = trial.callTool();
      trial
          .checkWindow()
          .ifPresent(tokens -> catalog.keepWindow(model.provider(), model.name(), tokens));
    }
    call.callTool(
        "set_setting",
        Json.object().put("key", ModelSettings.DEFAULT.key()).put("value", model.id()));
    return new Output(model.id(), found, answer, warnings);
  }

  private String propose(List<Found> found, Call call, List<String> warnings) {
    Found first =
        found.stream()
            .filter(Found::ready)
            .findFirst()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "No provider's key was found. Set one, such as ANTHROPIC_API_KEY,"
                            + " OPENAI_API_KEY or GEMINI_API_KEY, or name a local model, as in"
                            + " --model ollama/MODEL."));
    ModelListing.Output listed =
        new ModelListing(context, models).list(models.provider(first.provider()), call.progress());
    warnings.addAll(listed.warnings());
    return Optional.ofNullable(listed.proposed())
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "No model of "
                        + first.provider()
                        + " can be proposed. `selvedge agent models "
                        + first.provider()
                        + "` lists them; name one with --model."));
  }

  /**
   * A provider may serve names that it does not list, so only one that it has shut down is refused.
   */
  private void checkIsListed(Model model, Call call, List<String> warnings) {
    ModelCatalog.Listing listing =
        catalog.refresh(
            model.client(), call.progress(), problem -> warnings.add(problem.getMessage()));
    String others = " `selvedge agent models " + model.provider().name() + "` lists its models.";
    if (listing.retired().contains(model.name())) {
      throw ToolError.notFound(
          model.id() + " has been shut down by its provider." + others + " Name one with --model.");
    }
    if (!listing.offered().isEmpty()
        && listing.offered().stream().noneMatch(name -> name.startsWith(model.name()))) {
      warnings.add(
          model.provider().name()
              + " does not list "
              + model.name()
              + "."
              + DidYouMean.suggest(model.name(), listing.offered())
              + others);
    }
  }

  private Found examine(Provider provider) {
    boolean installed =
        Stream.of(context.environment().variable("PATH").orElse("").split(File.pathSeparator, -1))
            .anyMatch(
                folder ->
                    new File(folder, provider.name().equals("lmstudio") ? "lms" : provider.name())
                        .canExecute());
    return new Found(
        provider.name(),
        catalog
            .cached(provider)
            .proposal(provider)
            .map(info -> provider.name() + "/" + info.name())
            .orElse(""),
        provider.keyNames().isEmpty()
            ? installed || !Provider.PRESETS.contains(provider)
            : models.keyOf(provider).isPresent(),
        provider.keyNames().stream().findFirst().orElse(null));
  }

  /** Contacts nobody: {@code agent setup --test} does that. */
  public List<DoctorCheck> checks() {
    if (context.setting(ModelSettings.DEFAULT).isBlank()) {
      return List.of(
          DoctorCheck.ok(
              "agent",
              "No model is chosen; `selvedge agent setup` does that, if you want the agent."));
    }
    Model model = models.chosen(null);
    return List.of(
        DoctorCheck.ok(
            "agent",
            model.id()
                + " at "
                + model.provider().baseUrl()
                + models.fallback().map(other -> ", else " + other.id()).orElse("")
                + ". `selvedge agent setup --test` has it call a tool."));
  }

  private static View view(Output output) {
    View view = new View();
    output.providers().stream()
        .filter(Found::ready)
        .forEach(each -> view.line(Tone.GOOD.of("found  "), Tone.PLAIN.of(each.provider())));
    if (output.answer() != null) {
      view.line(
          Tone.GOOD.of("tested "),
          Tone.PLAIN.of(
              "it called a tool, and answered: "
                  + Texts.shorten(ControlCodes.oneLine(output.answer()), 80)));
    }
    output.warnings().forEach(warning -> view.line(Tone.WARNING.of(warning)));
    return output.model() == null
        ? view.line("No model is chosen.")
        : view.line(
                Tone.PLAIN.of("The agent uses "),
                Tone.STRONG.of(output.model()),
                Tone.PLAIN.of("."))
            .hint("Start it", "selvedge agent");
  }
}
