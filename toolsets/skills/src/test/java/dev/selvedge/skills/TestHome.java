package dev.selvedge.skills;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.skills.intake.CatalogChanges;
import dev.selvedge.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The skills toolset on a throwaway home, called as any surface would call it. */
public final class TestHome implements AutoCloseable {
  private final Path folder;
  private final Core core;

  public TestHome(Path folder) {
    this(Environment.isolatedIn(folder));
  }

  public TestHome(Environment environment) {
    this.folder = environment.workingFolder();
    this.core =
        Core.start(
            environment.with(TestDatabase.VARIABLE, TestDatabase.urlFor(folder)),
            new NamedToolset("skills", SkillsToolset::new));
  }

  public static String skill(String name, String description) {
    return "---\nname: "
        + name
        + "\ndescription: "
        + description
        + "\n---\n\n# Steps\n\nDo the work.\n";
  }

  public Core core() {
    return core;
  }

  public Path write(String path, String text) throws IOException {
    return write(path, text.getBytes(UTF_8));
  }

  public Path write(String path, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    return Files.write(folder.resolve(path), bytes);
  }

  /** Arguments are given as names and values in turn. */
  public Result attempt(Caller caller, String tool, Object... arguments) {
    ObjectNode input = Json.object();
    for (int i = 0; i < arguments.length; i += 2) {
      input.set((String) arguments[i], Json.tree(arguments[i + 1]));
    }
    return core.dispatcher().call(caller, tool, input);
  }

  public JsonNode call(String tool, Object... arguments) {
    return attempt(Caller.owner(), tool, arguments).orThrow().structured();
  }

  public CatalogChanges add(String... sources) {
    return (CatalogChanges)
        attempt(Caller.owner(), "add_skills", "sources", List.of(sources)).orThrow().output();
  }

  public CatalogChanges sync() {
    return (CatalogChanges) attempt(Caller.owner(), "sync_skills").orThrow().output();
  }

  /** Every skill but the built-in ones. */
  public List<JsonNode> skills() {
    return call("list_skills", "limit", 0)
        .path("skills")
        .valueStream()
        .filter(skill -> !skill.path("source").asString().equals("builtin"))
        .toList();
  }

  public List<String> names() {
    return skills().stream().map(skill -> skill.path("skill").asString()).toList();
  }

  @Override
  public void close() {
    core.close();
  }
}
