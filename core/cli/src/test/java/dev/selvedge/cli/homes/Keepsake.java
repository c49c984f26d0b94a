package dev.selvedge.cli.homes;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.Version;
import dev.selvedge.testkit.Checkout;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What is kept of one release: a home that it wrote, and what it said of that home.
 *
 * @param key an operator's key to the home's server
 */
record Keepsake(int format, Instant writtenAt, String key, List<Answer> answers) {
  static final Path SHELF = Checkout.root().resolve("core/cli/src/test/homes");

  /** A home holds its user's paths, so it is written in a folder that tells of no machine. */
  private static final Path USER = Path.of("/tmp/selvedge-sample");

  /** Fields that tell of the call or of the asking release, and not of what is stored. */
  private static final Set<String> PASSING =
      Set.of("request_id", "meta", "rules_version", "findings", "warnings");

  record Answer(String profile, String tool, JsonNode input, String pointer, JsonNode output) {}

  static List<String> versions() throws IOException {
    try (Stream<Path> kept = Files.list(SHELF)) {
      return kept.map(folder -> folder.getFileName().toString()).sorted().toList();
    }
  }

  static Keepsake of(String version) throws IOException {
    return Json.read(
        Files.readString(SHELF.resolve(version).resolve("answers.json")), Keepsake.class);
  }

  static void unpack(String version, Path user) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(SHELF.resolve(version).resolve("home.zip"))) {
      copy(zip.getPath("/"), user.resolve(".selvedge"));
    }
  }

  /** A clock that runs on from when the home was written, so that nothing in it has expired. */
  Clock clock() {
    return Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), writtenAt));
  }

  /** Writes this version's keepsake. */
  static void record() throws IOException, InterruptedException {
    Path folder = Files.createDirectories(SHELF.resolve(Version.CURRENT));
    Files.createDirectory(USER);
    try (Neighbour neighbour = new Neighbour()) {
      Environment environment = neighbour.around(USER);
      String key = SampleHome.fill(environment, neighbour);
      Files.deleteIfExists(folder.resolve("home.zip"));
      try (FileSystem zip =
          FileSystems.newFileSystem(folder.resolve("home.zip"), Map.of("create", "true"))) {
        copy(USER.resolve(".selvedge"), zip.getPath("/"));
      }
      Files.writeString(
          folder.resolve("answers.json"),
          Json.pretty(new Keepsake(1, Instant.now(), key, askAll(environment))) + "\n");
    } finally {
      Folders.delete(USER);
    }
  }

  private static List<Answer> askAll(Environment environment) {
    List<Answer> answers = new ArrayList<>();
    for (String question : Questions.ALL) {
      String[] words = question.split(" ", 4);
      Answer asked =
          new Answer(
              words[0],
              words[1],
              SampleHome.json(words.length > 3 ? words[3] : "{}"),
              words[2].equals("/") ? "" : words[2],
              Json.object());
      try (Core core = SampleHome.open(environment.with("SELVEDGE_PROFILE", asked.profile()))) {
        JsonNode output = ask(core, asked);
        forgetPassing(output);
        if (output.isMissingNode() || (output.isContainer() && output.isEmpty())) {
          throw new AssertionError("The sample home has nothing to say to " + question);
        }
        answers.add(
            new Answer(asked.profile(), asked.tool(), asked.input(), asked.pointer(), output));
      }
    }
    return answers;
  }

  /** What a release says to a question, with {@code ~} for the user's folder. */
  static JsonNode ask(Core core, Answer question) {
    JsonNode output =
        core.dispatcher()
            .call(Caller.owner(), question.tool(), question.input())
            .orThrow()
            .structured();
    return Json.parse(
            Json.compact(output)
                .replace(core.environment().userHome().toString(), "~")
                .replace(USER.toString(), "~"),
            "The answer")
        .at(question.pointer());
  }

  private static void forgetPassing(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.remove(PASSING);
    }
    node.forEach(Keepsake::forgetPassing);
  }

  /** Leaves out the native libraries, and the market's cache, which would hide its Parquet. */
  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> tree = Files.walk(from)) {
      for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
        String name = from.relativize(file).toString();
        if (!name.contains("native/") && !name.startsWith("market/cache/")) {
          Files.createDirectories(to.resolve(name).getParent());
          Files.copy(file, to.resolve(name));
        }
      }
    }
  }
}
