package dev.selvedge.gateway.guard;

import dev.selvedge.gateway.spec.OperationName;
import java.util.List;

/**
 * Where a secret was read, which limits where it may be written.
 *
 * @param device the device behind a passthrough, or empty
 */
public record SecretLocation(String api, String device, String path) {
  /** The same path, or a parent or child of it; behind a passthrough, only the same. */
  boolean isRelatedTo(SecretLocation other) {
    List<String> mine = OperationName.segmentsOf(path);
    List<String> theirs = OperationName.segmentsOf(other.path);
    int shared = Math.min(mine.size(), theirs.size());
    return api.equals(other.api)
        && device.equals(other.device)
        && (mine.equals(theirs)
            || (device.isEmpty()
                && shared > 0
                && mine.subList(0, shared).equals(theirs.subList(0, shared))));
  }
}
