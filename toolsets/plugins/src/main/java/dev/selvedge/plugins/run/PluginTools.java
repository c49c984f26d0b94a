package dev.selvedge.plugins.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolReply;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.plugins.manifest.PluginKind;
import dev.selvedge.plugins.manifest.PluginManifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns what plugins offer into ordinary tools. */
public record PluginTools(PluginRegistry pluginRegistry) {
  /** The tool that loads the skills which Hermes plugins register. */
  public static final String READ_SKILL = "plugin_skill";

  private static final int MAX_DESCRIPTION = 2_000;

  public List<Tool<?, ?>> all() {
    List<PluginRunner> runners = pluginRegistry.introduced();
    List<Tool<?, ?>> tools = new ArrayList<>();
    Map<String, PluginRunner> skills = new TreeMap<>();
    for (PluginRunner runner : runners) {
      runner
          .offering()
          .skills()
          .keySet()
          .forEach(skill -> skills.put(runner.plugin().name() + ":" + skill, runner));
    }
    if (!skills.isEmpty()) {
      tools.add(skillReader(skills));
    }
    runners.forEach(
        runner -> runner.offering().tools().forEach(tool -> tools.add(tool(runner, tool))));
    return tools;
  }

  /** Why a tool that some plugin has is not on offer. */
  public Optional<ToolError> whyMissing(String tool) {
    return pluginRegistry.all().stream()
        .filter(runner -> !runner.isAvailable() && has(runner, tool))
        .findFirst()
        .map(
            runner ->
                new ToolError(
                    switch (runner.state()) {
                      case TAMPERED, UNTRUSTED -> ErrorCode.FORBIDDEN;
                      case ERROR -> ErrorCode.UNAVAILABLE;
                      default -> ErrorCode.NOT_FOUND;
                    },
                    tool
                        + " belongs to the plugin '"
                        + runner.plugin().name()
                        + "', which is "
                        + switch (runner.state()) {
                          case TAMPERED -> "refused as tampered with. ";
                          default -> "not running. ";
                        }
                        + runner.problem()));
  }

  private static boolean has(PluginRunner runner, String tool) {
    PluginManifest spec = runner.plugin().spec();
    return runner.known().filter(known -> known.hasTool(tool)).isPresent()
        || (spec != null
            && spec.tools().stream().anyMatch(declared -> declared.name().equals(tool)));
  }

  private Tool<?, ?> tool(PluginRunner runner, PluginManifest.DeclaredTool tool) {
    ObjectNode schema = requireNonNullElse(tool.schema(), Json.object()).deepCopy();
    if (!schema.has("properties")) {
      schema.putObject("properties");
    }
    String description =
        tool.description().isBlank()
            ? "A tool of the plugin " + runner.plugin().name() + "."
            : tool.description();
    return Tool.discovered(tool.name(), schema)
        .description(Texts.shorten(ControlCodes.strip(description), MAX_DESCRIPTION))
        .effect(tool.readOnly() ? Effect.READ : Effect.WRITE)
        .traits(
            runner.plugin().declared().kind() == PluginKind.SCRIPT
                ? new Trait[] {Trait.LOCAL_ONLY}
                : new Trait[] {Trait.LOCAL_ONLY, Trait.OPEN_WORLD})
        .handler(
            (arguments, call) ->
                said(
                    tool.name(),
                    pluginRegistry
                        .serving(runner, call.caller().connection())
                        .request(
                            "tools/call",
                            Json.object().put("name", tool.name()).set("arguments", arguments),
                            PluginCallContext.of(call))));
  }

  private static ToolReply said(String tool, JsonNode result) {
    String text =
        result.path("content").isArray()
            ? result
                .path("content")
                .valueStream()
                .map(
                    part ->
                        part.path("text")
                            .asString(
                                "["
                                    + ManifestReader.line(part.path("type"))
                                    + " content is left out]"))
                .collect(joining("\n"))
            : result.isString()
                ? result.asString()
                : result.isMissingNode() ? "" : Json.compact(result);
    if (result.path("isError").asBoolean(false)) {
      throw new ToolError(ErrorCode.UNEXPECTED, tool + " failed: " + text);
    }
    return ToolReply.of(text);
  }

  private Tool<?, ?> skillReader(Map<String, PluginRunner> skills) {
    ObjectNode schema = Json.object();
    skills
        .keySet()
        .forEach(
            schema.putObject("properties").putObject("name").put("type", "string").putArray("enum")
                ::add);
    schema.putArray("required").add("name");
    return Tool.discovered(READ_SKILL, schema)
        .description(
            "Loads the instructions of a skill that a plugin provides, named as plugin:skill.")
        .effect(Effect.READ)
        .traits(Trait.LOCAL_ONLY)
        .handler(
            (arguments, call) -> {
              String name = arguments.path("name").asString();
              return ToolReply.of(
                  pluginRegistry
                      .serving(requireNonNull(skills.get(name)), call.caller().connection())
                      .request(
                          "skills/read",
                          Json.object().put("name", name.substring(name.indexOf(':') + 1)),
                          PluginCallContext.of(call))
                      .path("text")
                      .asString(""));
            });
  }
}
