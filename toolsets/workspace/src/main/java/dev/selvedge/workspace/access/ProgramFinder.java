package dev.selvedge.workspace.access;

import dev.selvedge.api.Environment;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/** Finds the programs that run outside the sandbox. */
public final class ProgramFinder {
  private static final Set<String> SYSTEM = Set.of("/usr/bin", "/bin", "/usr/local/bin");

  private ProgramFinder() {}

  /** Passes over folders in the workspace, where a sandboxed command could have planted one. */
  public static Optional<Path> find(Environment environment, String name, Path workspace) {
    return Arrays.stream(
            environment.variable("PATH").orElse("/usr/bin:/bin").split(File.pathSeparator, -1))
        .filter(folder -> SYSTEM.contains(folder) || isApart(Path.of(folder), workspace))
        .map(folder -> Path.of(folder, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  private static boolean isApart(Path folder, Path workspace) {
    return folder.isAbsolute()
        && !folder.startsWith(workspace)
        && !PathPolicy.real(folder).startsWith(workspace);
  }
}
