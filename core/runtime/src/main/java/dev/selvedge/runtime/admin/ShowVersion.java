package dev.selvedge.runtime.admin;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.Toolset;
import dev.selvedge.runtime.Version;
import java.util.Collection;
import java.util.List;

/** Says which Selvedge this is. */
final class ShowVersion {
  record Output(
      @Doc("Selvedge's version") String version,
      @Doc("The Java that runs it") String java,
      @Doc("The model providers that the agent has presets for") List<String> providers) {}

  private ShowVersion() {}

  static Tool<Tool.NoInput, Output> tool(Collection<Toolset> toolsets) {
    return Tool.named("version", Tool.NoInput.class, Output.class)
        .description("Gives the version of Selvedge.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.UNRECORDED)
        .command("version", "Print the version.", "version")
        .text(
            output ->
                "selvedge "
                    + output.version()
                    + " (Java "
                    + output.java()
                    + ")\nProviders: "
                    + String.join(", ", output.providers()))
        .handler(
            (_, _) ->
                new Output(
                    Version.CURRENT,
                    Runtime.version().toString(),
                    toolsets.stream().flatMap(toolset -> toolset.providers().stream()).toList()));
  }
}
