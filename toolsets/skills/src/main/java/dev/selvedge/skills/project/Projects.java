package dev.selvedge.skills.project;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolsetContext;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the stack of the project that a caller on this machine works in. */
public final class Projects {
  public static final Setting<Boolean> SETTING =
      new Setting<>(
          "skills.project_stack",
          Boolean.class,
          true,
          "Read the manifests in the working folder, so that a search prefers skills for its"
              + " stack");

  private static final Duration KEPT_FOR = Duration.ofSeconds(10);
  private static final int MAX_ROOTS = 8;

  private record Known(List<Path> folders, Instant until, TechStack stack) {}

  private final ToolsetContext context;
  private volatile @Nullable Known known;

  public Projects(ToolsetContext context) {
    this.context = context;
  }

  /** That of the host's roots or, where it names none, of the working folder. */
  public TechStack stackOf(Call call) {
    if (!call.caller().local() || !context.setting(SETTING)) {
      return TechStack.NONE;
    }
    List<Path> roots = call.person().openFolders();
    List<Path> folders =
        roots.isEmpty()
            ? List.of(context.environment().workingFolder())
            : roots.stream().limit(MAX_ROOTS).toList();
    Instant now = context.clock().instant();
    Known last = known;
    if (last == null || !last.folders().equals(folders) || now.isAfter(last.until())) {
      last = new Known(folders, now.plus(KEPT_FOR), read(folders));
      known = last;
    }
    return last.stack();
  }

  private TechStack read(List<Path> folders) {
    List<TechStack> stacks =
        folders.stream()
            .map(folder -> Manifests.read(folder, context.environment().userHome()))
            .toList();
    return new TechStack(
        stacks.stream()
            .flatMap(it -> it.names().stream())
            .distinct()
            .limit(TechStack.MAX_NAMES)
            .toList(),
        stacks.stream().map(TechStack::project).collect(joining(" ")));
  }
}
