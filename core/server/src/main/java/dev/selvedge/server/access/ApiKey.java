package dev.selvedge.server.access;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Role;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that is known of a key, which does not include the key itself. */
public record ApiKey(
    @Doc("Names it, for example to revoke it") String id,
    @Doc("Whose it is") String name,
    @Doc("The most that it may do") Role role,
    @Doc("The only toolsets that it may use; empty means all") List<String> toolsets,
    @Doc("The id under which its calls are recorded") String caller,
    @Doc("Whether it works") Status status,
    @Doc("When it was made") Instant createdAt,
    @Doc("When it stops working") @Nullable Instant expiresAt,
    @Doc("When it was last used, to the hour") @Nullable Instant usedAt) {

  /** Whether a key works. */
  public enum Status {
    ACTIVE,
    EXPIRED,
    REVOKED
  }

  public boolean works() {
    return status == Status.ACTIVE;
  }

  public Identity identity() {
    return new Identity(caller, name, role, toolsets);
  }
}
