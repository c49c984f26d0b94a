package dev.selvedge.runtime.profile;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.home.Home;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Small scripts in {@code ~/.local/bin}, each of which starts Selvedge in one profile. */
record AliasScripts(Environment environment) {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,63}");
  private static final int MAX_BYTES = 16_384;

  Path folder() {
    return environment.userHome().resolve(".local/bin");
  }

  boolean isOnPath() {
    return path().anyMatch(folder()::equals);
  }

  List<String> of(String profile) {
    return Stream.of(requireNonNullElse(folder().toFile().list(), new String[0]))
        .filter(
            name ->
                NAME.matcher(name).matches()
                    && startsWith(folder().resolve(name), heading(profile)))
        .sorted()
        .toList();
  }

  void add(String command, String profile) {
    if (!NAME.matcher(command).matches()) {
      throw ToolError.invalid("A command's name has up to 64 letters, digits, '.', '_' and '-'.");
    }
    Optional<Path> taken =
        Stream.concat(Stream.of(folder()), path())
            .map(each -> each.resolve(command))
            .filter(file -> Files.exists(file, NOFOLLOW_LINKS))
            .findFirst();
    if (taken.isPresent() && !of(profile).contains(command)) {
      throw ToolError.conflict(taken.get() + " has that name already. Choose another with --name.");
    }
    write(command, profile);
  }

  /** Follows a profile to its new name. */
  void move(String profile, String newName) {
    of(profile).forEach(command -> write(command, newName));
  }

  void remove(String command) {
    Folders.delete(folder().resolve(command));
  }

  private void write(String command, String profile) {
    String launcher = environment.launcher().orElse("selvedge");
    Path file = folder().resolve(command);
    AtomicFile.write(
        file,
        heading(profile)
            + "[ $# -gt 0 ] || set -- agent\n"
            + "case $1 in -p | --model | --worktree | --continue | --resume) set -- agent \"$@\" ;;"
            + " esac\n"
            + "exec "
            + ShellQuoting.quote(launcher)
            + " --profile "
            + profile
            + " \"$@\"\n");
    if (!file.toFile().setExecutable(true)) {
      throw new ToolError(
          ErrorCode.STORAGE, "Could not make " + file + " executable. Run chmod +x on it.");
    }
  }

  /** Tells our scripts from any other, and from those of another home. */
  private String heading(String profile) {
    return "#!/bin/sh\n# Written by `selvedge profile alias`, version 1, for "
        + profile
        + ".\nexport SELVEDGE_HOME="
        + ShellQuoting.quote(Home.locate(environment, Home.DEFAULT_PROFILE).folder().toString())
        + "\n";
  }

  private static boolean startsWith(Path file, String heading) {
    try {
      return Files.isRegularFile(file, NOFOLLOW_LINKS)
          && Files.size(file) <= MAX_BYTES
          && Texts.decode(Files.readAllBytes(file)).startsWith(heading);
    } catch (IOException _) {
      return false; // What cannot be read is not ours.
    }
  }

  private Stream<Path> path() {
    return Stream.of(environment.variable("PATH").orElse("").split(File.pathSeparator, -1))
        .filter(each -> !each.isEmpty())
        .map(environment::resolve);
  }
}
