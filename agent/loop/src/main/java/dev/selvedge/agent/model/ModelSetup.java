package dev.selvedge.agent.model;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import java.io.File;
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
      @Doc("PROVIDER/MODEL; by default the one in use, or the first provider that is found")
          @Nullable String model,
      @Doc("Also send the model one short request") boolean test,
      @Doc("Only say what was found") boolean dryRun) {}

  /** A provider as this machine has it. */
  public record Found(
      @Doc("Its name") String provider,
      @Doc("The model that is proposed for it") String model,
      @Doc("Whether it has a key, or needs none and is installed") boolean ready,
      @Doc("The variable, or secret, for its key") @Nullable String key) {}

  /** What set-up found and did. */
  public record Output(
      @Doc("The model that is now in use") @Nullable String model,
      @Doc("Every provider, those that are ready first") List<Found> providers,
      @Doc("The model's answer to the test") @Untrusted @Nullable String answer) {}

  private final ToolsetContext context;
  private final Models models;

  public ModelSetup(ToolsetContext context, Models models) {
    this.context = context;
    this.models = models;
  }

  public Tool<?, ?> tool() {
    return Tool.named(NAME, Input.class, Output.class)
        .description(
            "Finds the model providers that have a key, and saves the agent's model in the"
                + " settings.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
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
      return new Output(current.isBlank() ? null : current, found, null);
    }
    String name =
        Optional.ofNullable(input.model())
            .or(() -> Optional.of(current).filter(each -> !each.isBlank()))
            .or(
                () ->
                    found.stream()
                        .filter(each -> each.ready() && !each.model().isEmpty())
                        .map(Found::model)
                        .findFirst())
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "No provider's key was found. Set one, such as ANTHROPIC_API_KEY,"
                            + " OPENAI_API_KEY or GEMINI_API_KEY, or name a local model, as in"
                            + " --model ollama/gemma4:latest."));
    Model model = models.named(name);
    String answer =
        input.test()
            ? model
                .askAlone(
                    new ModelRequest(
                        "", List.of(new Message.User("Answer with one word: ready")), List.of()),
                    new Model.Observer() {},
                    new Cancellation())
                .message()
                .text()
            : null;
    call.callTool(
        "set_setting",
        Json.object().put("key", ModelSettings.DEFAULT.key()).put("value", model.id()));
    return new Output(model.id(), found, answer);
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
        provider.suggested().isEmpty() ? "" : provider.name() + "/" + provider.suggested(),
        provider.keyNames().isEmpty()
            ? installed || provider.suggested().isEmpty()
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
                + ". `selvedge agent setup --test` sends it a request."));
  }

  private static View view(Output output) {
    View view = new View();
    output.providers().stream()
        .filter(Found::ready)
        .forEach(each -> view.line(Tone.GOOD.of("found  "), Tone.PLAIN.of(each.provider())));
    if (output.answer() != null) {
      view.line(
          Tone.GOOD.of("tested "),
          Tone.PLAIN.of("it answered: " + Texts.shorten(output.answer(), 80)));
    }
    return output.model() == null
        ? view.line("No model is chosen.")
        : view.line(
                Tone.PLAIN.of("The agent uses "),
                Tone.STRONG.of(output.model()),
                Tone.PLAIN.of("."))
            .hint("Start it", "selvedge agent");
  }
}
