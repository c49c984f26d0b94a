package dev.selvedge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real git repository in a test's folder. */
public final class GitRepository {
  private final Path folder;

  public GitRepository(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    git("init", "--quiet", "--initial-branch=main");
  }

  public Path folder() {
    return folder;
  }

  public String url() {
    return "file://" + folder;
  }

  public void write(String path, String text) throws IOException {
    write(path, text.getBytes(UTF_8));
  }

  public void write(String path, byte[] bytes) throws IOException {
    Path file = folder.resolve(path);
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.write(file, bytes);
  }

  /** Commits everything and returns the commit's id. */
  public String commit() {
    git("add", "--all");
    git(
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "--quiet",
        "--allow-empty",
        "-m",
        "Change");
    return git("rev-parse", "HEAD");
  }

  public String git(String... arguments) {
    List<String> command = new ArrayList<>(List.of("git"));
    command.addAll(List.of(arguments));
    ProcessBuilder git = new ProcessBuilder(command).directory(folder.toFile());
    git.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    return Run.of(git, "").success().strip();
  }
}
