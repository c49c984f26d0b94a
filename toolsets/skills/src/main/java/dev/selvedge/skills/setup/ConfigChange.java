package dev.selvedge.skills.setup;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Untrusted;
import org.jspecify.annotations.Nullable;

/** What set-up does, or would do, to one of a host's files. */
public record ConfigChange(
    @Doc("The host that reads the file") String host,
    @Doc("The file") String path,
    @Doc("What happens to it") Action action,
    @Doc("The values that are added, and the places of those that are removed") @Untrusted
        @Nullable String diff,
    @Doc("A copy of the file as it was") @Nullable String backup,
    @Doc("Why the file was left alone") @Untrusted @Nullable String problem) {
  /** What happens to a file. */
  public enum Action {
    CREATE,
    UPDATE,
    DELETE,
    UNCHANGED,
    SKIPPED
  }

  static ConfigChange skipped(Host host, String path, String problem) {
    return new ConfigChange(host.id(), path, Action.SKIPPED, null, null, problem);
  }

  public boolean changesFile() {
    return action != Action.UNCHANGED && action != Action.SKIPPED;
  }
}
