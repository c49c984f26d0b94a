package dev.selvedge.skills.install;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.skills.TestHome;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** One person's machine, with a project. Git finds GitHub and git.example in a folder. */
final class Member implements AutoCloseable {
  final Path userHome;
  final Path project;
  final TestHome home;

  Member(Path root, String name, String... hosts) throws IOException {
    userHome = Files.createDirectories(root.resolve(name));
    project = Files.createDirectories(userHome.resolve("project"));
    for (String host : hosts) {
      Files.createDirectories(userHome.resolve("." + host));
    }
    Files.writeString(
        userHome.resolve(".gitconfig"),
        "[url \"file://%s/\"]\n  insteadOf = https://github.com/\n  insteadOf = https://git.example/\n"
            .formatted(root.resolve("hub")));
    home =
        new TestHome(
            new Environment(
                Map.of("HOME", userHome.toString(), "PATH", "/usr/bin:/bin"),
                project,
                Clock.systemUTC()));
  }

  static GitRepository upstream(Path root, String name, String... skills) throws IOException {
    GitRepository repository = new GitRepository(root.resolve("hub").resolve(name));
    for (String skill : skills) {
      repository.write(
          "skills/" + skill + "/SKILL.md", TestHome.skill(skill, "Does " + skill + " work."));
    }
    return repository;
  }

  void cloneFrom(Member other, String... options) {
    List<String> command = new ArrayList<>(List.of("git", "clone", "--quiet"));
    command.addAll(List.of(options));
    command.addAll(List.of(other.project.toString(), project.toString()));
    Run.of(new ProcessBuilder(command), "").success();
  }

  /** Each skill's status, as {@code .host/name status}. */
  List<String> run(String verb, Object... arguments) {
    return statuses(home.call(verb + "_skills", arguments));
  }

  static List<String> statuses(JsonNode result) {
    return result
        .path("skills")
        .valueStream()
        .map(
            row ->
                (row.path("folder").asString().replaceFirst(".*/(\\.\\w+)/skills", "$1")
                        + " "
                        + row.path("status").asString())
                    .strip())
        .toList();
  }

  boolean fails(String verb, Object... arguments) {
    return home.attempt(Caller.owner(), verb + "_skills", arguments)
        .orThrow()
        .shortfall()
        .isPresent();
  }

  Path file(String path) {
    return project.resolve(path);
  }

  String text(String path) throws IOException {
    return Files.readString(file(path));
  }

  @Override
  public void close() {
    home.close();
  }
}
