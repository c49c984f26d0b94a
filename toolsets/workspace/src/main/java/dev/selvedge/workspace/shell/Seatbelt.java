package dev.selvedge.workspace.shell;

import dev.selvedge.workspace.access.PathPolicy;
import dev.selvedge.workspace.access.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The sandbox on macOS. Later rules win, and paths go in as parameters so that they stay text. */
record Seatbelt() implements Sandbox {
  static final Path PROGRAM = Path.of("/usr/bin/sandbox-exec");

  private static final String BASE =
      """
      (version 1)
      (deny default)
      (allow process-exec process-fork sysctl-read file-read* ipc-posix-sem ipc-posix-shm pseudo-tty)
      (allow signal process-info* (target same-sandbox))
      (allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
      (allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
      """;

  static List<String> trial() {
    return List.of(PROGRAM.toString(), "-p", BASE, "/bin/sh", "-c", ":");
  }

  @Override
  public String name() {
    return "sandbox-exec";
  }

  @Override
  public List<String> prefix(Confinement confinement, Map<String, String> variables) {
    Workspace workspace = confinement.workspace();
    PathPolicy boundary = workspace.boundary();
    Path temporary = workspace.temporary();
    List<String> words = new ArrayList<>(List.of(PROGRAM.toString()));
    StringBuilder profile = new StringBuilder(BASE);
    boundary
        .neighbours()
        .ifPresent(
            parent -> {
              rule(words, profile, "deny file-read-data", List.of(parent));
              rule(words, profile, "allow file-read-data", boundary.roots());
            });
    rule(words, profile, "allow file-write*", boundary.writableRoots());
    confinement
        .git()
        .writable()
        .forEach(
            (path, isWritable) ->
                rule(
                    words,
                    profile,
                    (isWritable ? "allow" : "deny") + " file-write*",
                    List.of(path)));

    rule(words, profile, "deny file-read-data file-write*", boundary.hidden());
    rule(words, profile, "allow file-read-data", boundary.shownInHome());
    rule(
        words, profile, "allow file-read-data file-write*", List.of(temporary, cacheOf(workspace)));
    words.addAll(List.of("-p", profile.toString()));
    variables.put("TMPDIR", temporary.toString());
    return words;
  }

  private static void rule(
      List<String> words, StringBuilder profile, String rule, List<Path> paths) {
    for (Path path : paths) {
      String parameter = "P" + words.size();
      words.add("-D" + parameter + "=" + path);
      profile
          .append("(")
          .append(rule)
          .append(" (subpath (param \"")
          .append(parameter)
          .append("\")))\n");
    }
  }
}
