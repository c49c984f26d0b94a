package dev.selvedge.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.migrate.ImportItem.Kind;
import dev.selvedge.migrate.ImportItem.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Memories, skills and plugins go in through their own tools, and so meet the usual audits and
 * limits.
 */
record ToolCallImporter(Call call, Migrate.Input wish) {
  private static final int MAX_REFUSALS = 20;

  private JsonNode call(String tool, ObjectNode arguments) {
    return requireNonNull(call.callTool(tool, arguments).json());
  }

  ImportItem memories(ImportedData found, ImportedData.Memories memories) {
    String target = memories.target();
    // A file with a single entry has no separator, and so reads as Markdown.
    Set<String> known =
        ForeignConfig.texts(call("memory_read", Json.object().put("target", target)).path(target))
            .stream()
            .flatMap(
                entry -> Stream.concat(Stream.of(entry), MemorySplitter.entries(entry).stream()))
            .collect(toSet());
    List<String> missing =
        memories.entries().stream().filter(entry -> !known.contains(entry)).toList();
    List<String> refusals = new ArrayList<>();
    int added = 0;
    for (int i = 0; i < missing.size() && refusals.size() < MAX_REFUSALS; i++) {
      try {
        if (!wish.dryRun()) {
          call("memory_write", Json.object().put("target", target).put("content", missing.get(i)));
        }
        added++;
      } catch (ToolError e) {
        if (e.code() != ErrorCode.VALIDATION && e.code() != ErrorCode.TOO_LARGE) {
          throw e;
        }
        refusals.add(e.getMessage());
      }
    }
    String detail =
        (missing.isEmpty() ? "" : added + " of " + memories.entries().size() + " added.")
            + (refusals.isEmpty()
                ? ""
                : " "
                    + (missing.size() - added)
                    + " left in the file: "
                    + refusals.stream().distinct().limit(3).collect(joining(" ")));
    return new ImportItem(
        Kind.MEMORY,
        found.nameOf(memories.file()),
        !refusals.isEmpty() ? Outcome.LEFT : added > 0 ? Outcome.IMPORTED : Outcome.PRESENT,
        detail);
  }

  ImportItem skills(ImportedData found, Path folder) {
    String name = found.nameOf(folder);
    String location = real(folder).toString();
    List<JsonNode> sources =
        call("list_skill_sources", Json.object()).path("sources").valueStream().toList();
    Optional<String> holder =
        sources.stream()
            .filter(
                source ->
                    List.of(location, folder.toString())
                        .contains(source.path("location").asString("")))
            .map(source -> source.path("source").asString(""))
            .findFirst();
    if (holder.isPresent()) {
      return new ImportItem(
          Kind.SKILLS,
          name,
          Outcome.PRESENT,
          "`selvedge skills sync " + holder.get() + "` reads it again.");
    }
    if (wish.dryRun()) {
      return new ImportItem(
          Kind.SKILLS, name, Outcome.IMPORTED, "To be audited, and added as a source.");
    }
    String source =
        Stream.iterate(1, n -> n + 1)
            .map(n -> found.program.label() + "/skills" + (n == 1 ? "" : "-" + n))
            .filter(
                free ->
                    sources.stream()
                        .noneMatch(
                            other -> other.path("source").asString("").equalsIgnoreCase(free)))
            .findFirst()
            .orElseThrow();
    JsonNode changes =
        call(
            "add_skills",
            Json.object().put("name", source).set("sources", Json.array().add(location)));
    long withheld = changes.path("withheld").asLong(0);
    return new ImportItem(
        Kind.SKILLS,
        name,
        Outcome.IMPORTED,
        Units.count(changes.path("added").asLong(0), "skill")
            + " as "
            + source
            + (withheld == 0 ? "." : ", " + withheld + " of them withheld by the audit.")
            + Texts.shorten(
                changes
                    .path("skipped")
                    .valueStream()
                    .map(
                        skipped ->
                            " Skipped "
                                + skipped.path("path").asString("")
                                + ": "
                                + skipped.path("reason").asString(""))
                    .collect(joining()),
                2_000));
  }

  private static Path real(Path folder) {
    try {
      return folder.toRealPath();
    } catch (IOException e) {
      throw ToolError.io("read " + folder, e);
    }
  }

  ImportItem plugin(Path folder) {
    String name = String.valueOf(folder.getFileName());
    List<JsonNode> installed =
        call("list_plugins", Json.object())
            .path("plugins")
            .valueStream()
            .filter(plugin -> plugin.path("origin").asString("").equals("home"))
            .toList();
    if (installed.stream()
        .anyMatch(plugin -> plugin.path("source").asString("").equals(folder.toString()))) {
      return new ImportItem(Kind.PLUGIN, name, Outcome.PRESENT, "");
    }
    ImportItem conflict =
        new ImportItem(
            Kind.PLUGIN,
            name,
            Outcome.CONFLICT,
            "Another is installed, and stays; --overwrite replaces it.");
    if (!wish.overwrite()
        && installed.stream().anyMatch(plugin -> plugin.path("name").asString("").equals(name))) {
      return conflict;
    }
    if (wish.dryRun()) {
      return new ImportItem(Kind.PLUGIN, name, Outcome.IMPORTED, "To be audited, and installed.");
    }
    try {
      JsonNode plugin =
          call(
              "install_plugin",
              Json.object().put("source", folder.toString()).put("replace", wish.overwrite()));
      return new ImportItem(
          Kind.PLUGIN, name, Outcome.IMPORTED, plugin.path("problem").asString(""));
    } catch (ToolError e) {
      if (e.code() == ErrorCode.CONFLICT) {
        return conflict;
      }
      if (e.code() != ErrorCode.CONFIRMATION_REQUIRED) {
        throw e;
      }
      return new ImportItem(
          Kind.PLUGIN,
          name,
          Outcome.LEFT,
          "It needs your consent. `selvedge plugins install "
              + ShellQuoting.quote(folder.toString())
              + "` shows what for.");
    }
  }
}
