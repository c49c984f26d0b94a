package dev.selvedge.cli.agent;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.model.ModelListing;
import dev.selvedge.agent.model.ModelSetup;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.cli.terminal.ViewRenderer;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Chooses the agent's model, asking where there is someone to ask. */
public final class AgentSetupCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "agent setup",
          "Find your providers' keys, and choose the agent's model.",
          AgentSetupCommand::new,
          "agent setup",
          "agent setup --model ollama/MODEL --test");

  private static final int MODELS_SHOWN = 15;

  @Option(
      names = {"-m", "--model"},
      paramLabel = "PROVIDER/MODEL",
      description = "Use this one")
  private @Nullable String model;

  @Option(
      names = "--test",
      description = "Have the model call a tool, and check a local server's window")
  private boolean test;

  @Option(
      names = {"-y", "--yes"},
      description = "Take the first provider that is found, without asking")
  private boolean yes;

  private final Invocation invocation;

  AgentSetupCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    boolean asks = model == null && !yes && !test && invocation.canAsk();
    return invocation.run(
        ModelSetup.NAME, new ModelSetup.Input(asks ? askForModel(invocation) : model, test, false));
  }

  /** Asks for a provider, for its key if there is none, and for a model. */
  static String askForModel(Invocation invocation) {
    Terminal terminal = invocation.terminal();
    List<ModelSetup.Found> all =
        ((ModelSetup.Output)
                invocation.call(ModelSetup.NAME, new ModelSetup.Input(null, false, true)).output())
            .providers();
    View list =
        new View()
            .line("Which provider should the agent use?")
            .table(
                List.of(),
                all,
                each ->
                    List.of(
                        Tone.FAINT.of(String.valueOf(all.indexOf(each) + 1)),
                        Tone.STRONG.of(each.provider()),
                        each.ready()
                            ? Tone.GOOD.of("found")
                            : Tone.FAINT.of(
                                requireNonNullElse(each.key(), "runs on this machine"))));
    terminal
        .err()
        .print(new ViewRenderer(terminal.columns(), terminal.colorsErrors()).render(list));
    String typed = terminal.ask("Provider [1]: ");
    ModelSetup.Found chosen =
        all.stream()
            .filter(
                each ->
                    typed.isEmpty()
                        || typed.equalsIgnoreCase(each.provider())
                        || typed.equals(String.valueOf(all.indexOf(each) + 1)))
            .findFirst()
            .orElseThrow(
                () ->
                    new ToolError(
                        ErrorCode.USAGE, "That is not on the list. Give a number or a name."));
    String keyName = chosen.key();
    if (!chosen.ready() && keyName != null) {
      invocation
          .askUnseen(keyName + " (not shown, stored encrypted)")
          .filter(key -> !key.isBlank())
          .ifPresent(
              key ->
                  invocation.call(
                      "set_secret", Json.object().put("name", keyName).put("value", key.strip())));
    }
    return askAmongModels(invocation, chosen.provider());
  }

  private static String askAmongModels(Invocation invocation, String provider) {
    Terminal terminal = invocation.terminal();
    ModelListing.Output listed;
    try {
      listed =
          (ModelListing.Output)
              invocation.call(ModelListing.NAME, new ModelListing.Input(provider)).output();
    } catch (ToolError e) {
      if (e.code() == ErrorCode.UNAUTHENTICATED || e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      listed = new ModelListing.Output(List.of(), null, List.of(e.getMessage()));
    }
    List<ModelListing.Listed> shown = listed.models().stream().limit(MODELS_SHOWN).toList();
    View view = new View();
    if (!shown.isEmpty()) {
      view.table(
          List.of(),
          shown,
          each ->
              List.of(
                  Tone.FAINT.of(String.valueOf(shown.indexOf(each) + 1)),
                  Tone.STRONG.of(each.model()),
                  Tone.PLAIN.of(ModelListing.describe(each))));
    }
    if (listed.models().size() > shown.size()) {
      view.hint("All " + listed.models().size(), "selvedge agent models " + provider);
    }
    listed.warnings().forEach(warning -> view.line(Tone.WARNING.of(warning)));
    terminal
        .err()
        .print(new ViewRenderer(terminal.columns(), terminal.colorsErrors()).render(view));
    String proposed = listed.proposed();
    String typed = terminal.ask(proposed == null ? "Model: " : "Model [" + proposed + "]: ");
    return shown.stream()
        .filter(each -> typed.equals(String.valueOf(shown.indexOf(each) + 1)))
        .map(ModelListing.Listed::model)
        .findFirst()
        .orElse(
            typed.isEmpty() && proposed != null
                ? proposed
                : typed.startsWith(provider + "/") ? typed : provider + "/" + typed);
  }
}
