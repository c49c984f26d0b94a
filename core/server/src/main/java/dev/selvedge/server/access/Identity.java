package dev.selvedge.server.access;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Role;
import java.util.List;

/**
 * What a credential proves.
 *
 * @param caller the id that history belongs to
 * @param toolsets the only ones that it may use; empty means all
 */
public record Identity(String caller, String name, Role role, List<String> toolsets) {
  public static final Identity OWNER = new Identity(Caller.OWNER, "You", Role.ADMIN, List.of());

  public boolean isAnonymous() {
    return caller.startsWith(Caller.ANONYMOUS);
  }
}
