package dev.selvedge.runtime.admin;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Lists the tools that the caller may use. */
final class ListTools {
  record Input(
      @Doc("Show only this tool, with its schemas") @Positional("TOOL") @Nullable String name) {}

  record Entry(
      @Doc("The name to call it by") String name,
      @Doc("The toolset that it belongs to") String toolset,
      @Doc("What it does") String description,
      @Doc("What calling it does to the world") Effect effect,
      @Doc("The least role that may call it") Role role,
      @Doc("Whether models are offered it") boolean forModels,
      @Doc("Its command, if it has one") @Nullable String command,
      @Doc("JSON Schema of its input, when one tool was asked for")
          @Nullable ObjectNode inputSchema,
      @Doc("JSON Schema of its output, when one tool was asked for")
          @Nullable ObjectNode outputSchema) {}

  record Output(@Doc("The tools, by toolset") List<Entry> tools) {}

  private final Supplier<Dispatcher> dispatcher;

  ListTools(Supplier<Dispatcher> dispatcher) {
    this.dispatcher = dispatcher;
  }

  Tool<Input, Output> tool() {
    return Tool.named("list_tools", Input.class, Output.class)
        .description("Lists the tools that the caller may use, or describes one with its schemas.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Trait.NOT_FOR_MODELS, Trait.UNRECORDED, Trait.UNSCOPED)
        .command(
            "tools", "List the tools that `call` and agents can use.", "tools", "tools find_skill")
        .view(ListTools::view)
        .handler(this::list);
  }

  private Output list(Input input, Call call) {
    List<RegisteredTool> offered = dispatcher.get().registry().offeredTo(call.caller());
    String name = input.name();
    if (name == null) {
      return new Output(offered.stream().map(listing -> entry(listing, null, null)).toList());
    }
    RegisteredTool listing =
        dispatcher
            .get()
            .registry()
            .find(name, call.caller())
            .filter(
                found ->
                    offered.stream()
                        .anyMatch(other -> other.tool().name().equals(found.tool().name())))
            .orElseThrow(() -> dispatcher.get().registry().unknown(name, call.caller()));
    return new Output(
        List.of(entry(listing, listing.inputSchema(call.caller()), listing.outputSchema())));
  }

  private static Entry entry(
      RegisteredTool listing, @Nullable ObjectNode input, @Nullable ObjectNode output) {
    Tool<?, ?> tool = listing.tool();
    return new Entry(
        tool.name(),
        listing.toolset(),
        tool.description(),
        tool.effect(),
        tool.role(),
        !tool.is(Trait.NOT_FOR_MODELS),
        tool.command().map(command -> String.join(" ", command.words())).orElse(null),
        input,
        output);
  }

  private static View view(Output output) {
    Entry first = output.tools().getFirst();
    if (first.inputSchema() != null) {
      return new View()
          .line(Tone.STRONG.of(first.name()))
          .line(first.description())
          .blank()
          .line(Tone.FAINT.of("Input"))
          .verbatim(Json.pretty(first.inputSchema()));
    }
    return new View()
        .table(
            List.of("TOOL", "TOOLSET", "EFFECT", "FOR", "DESCRIPTION"),
            output.tools(),
            entry ->
                List.of(
                    Tone.STRONG.of(entry.name()),
                    Tone.PLAIN.of(entry.toolset()),
                    (entry.effect().changesState() ? Tone.WARNING : Tone.PLAIN)
                        .of(JsonShape.nameOf(entry.effect())),
                    Tone.FAINT.of(entry.forModels() ? "all" : "people"),
                    Tone.PLAIN.of(entry.description())))
        .blank()
        .hint("See one's input", "selvedge tools TOOL");
  }
}
