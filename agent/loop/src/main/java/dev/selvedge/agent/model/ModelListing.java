package dev.selvedge.agent.model;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the models that a provider has now, and brings their prices and windows up to date. */
public record ModelListing(ToolsetContext context, Models models) {
  public static final String NAME = "list_models";

  public record Input(
      @Positional("PROVIDER") @Doc("The provider; by default that of the model in use")
          @Nullable String provider) {}

  /** One model that can be chosen. */
  public record Listed(
      @Doc("Its name, as PROVIDER/MODEL") @Untrusted String model,
      @Doc("The tokens that it takes") @Nullable Integer contextWindow,
      @Doc("US dollars for a million tokens sent") @Nullable Double input,
      @Doc("US dollars for a million tokens received") @Nullable Double output,
      @Doc("Whether its provider means to shut it down") boolean deprecated) {}

  public record Output(
      @Doc("Those that are not shut down and may call tools, the newest first") List<Listed> models,
      @Doc("The one that set-up would propose") @Untrusted @Nullable String proposed,
      @Doc("What could not be fetched") @Untrusted List<String> warnings) {}

  public Tool<?, ?> tool() {
    return Tool.forOwner(NAME, Input.class, Output.class, Effect.READ)
        .description(
            "Lists the models that a provider has now, and fetches their prices and windows from"
                + " the public catalog.")
        .traits(Trait.OPEN_WORLD)
        .command(
            "agent models",
            "List a provider's models, and update their prices and windows.",
            "agent models",
            "agent models openrouter")
        .view(ModelListing::view)
        .handler(
            (input, call) ->
                list(
                    input.provider() == null ? inUse() : models.provider(input.provider()),
                    call.progress()));
  }

  private Provider inUse() {
    String current = context.setting(ModelSettings.DEFAULT);
    if (current.isBlank()) {
      throw new ToolError(
          ErrorCode.USAGE,
          "No model is in use. Name a provider, as in `selvedge agent models anthropic`.");
    }
    return models.provider(current.split("/", 2)[0]);
  }

  /** Throws only if nothing at all is known of the provider's models. */
  Output list(Provider provider, Progress progress) {
    List<ToolError> problems = new ArrayList<>();
    ModelCatalog.Listing listing =
        new ModelCatalog(context).refresh(models.clientOf(provider), progress, problems::add);
    if (listing.offered().isEmpty() && !problems.isEmpty()) {
      throw problems.getFirst();
    }
    return new Output(
        listing.usable().stream().map(info -> listed(provider, info)).toList(),
        listing.proposal(provider).map(info -> provider.name() + "/" + info.name()).orElse(null),
        problems.stream().map(ToolError::getMessage).toList());
  }

  private Listed listed(Provider provider, ModelInfo info) {
    String id = provider.name() + "/" + info.name();
    ModelLimitsAndPrices facts =
        ModelLimitsAndPrices.of(
            provider, info, ModelLimitsAndPrices.written(id, context.setting(ModelSettings.FACTS)));
    return new Listed(id, facts.contextWindow(), facts.input(), facts.output(), info.deprecated());
  }

  /** Its window and prices, for a person. */
  public static String describe(Listed model) {
    return Stream.of(
            model.contextWindow() == null ? "" : Units.count(model.contextWindow(), "token"),
            model.input() == null || model.output() == null
                ? ""
                : String.format(Locale.ROOT, "$%.2f in, $%.2f out", model.input(), model.output()),
            model.deprecated() ? "deprecated" : "")
        .filter(part -> !part.isEmpty())
        .collect(joining(" · "));
  }

  private static View view(Output output) {
    View view = new View();
    if (output.models().isEmpty()) {
      view.line("The provider lists no model that the agent can use.");
    } else {
      view.table(
          List.of(),
          output.models(),
          model -> List.of(Tone.STRONG.of(model.model()), Tone.PLAIN.of(describe(model))));
    }
    output.warnings().forEach(warning -> view.line(Tone.WARNING.of(warning)));
    return view;
  }
}
