package dev.selvedge.apps.config;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who may reach an application's hostnames. */
public record Access(
    @Doc("public; team, for this home's keys and identity provider; or password")
        @Nullable Allow allow,
    @Doc("The least role that a team member needs; reader by default") @Nullable Role role,
    @Doc("The name of the secret that holds the shared password") @Nullable String password,
    @Doc("The only addresses or networks that may connect") @Range(max = 200) List<String> from) {

  public static final Access PUBLIC = new Access(Allow.PUBLIC, null, null, List.of());

  /** What a visitor must show. */
  public enum Allow {
    PUBLIC,
    TEAM,
    PASSWORD
  }

  public Access {
    allow =
        allow != null
            ? allow
            : password != null ? Allow.PASSWORD : role != null ? Allow.TEAM : Allow.PUBLIC;
    AppConfig.require(
        password == null || (allow != Allow.PUBLIC && password.matches("\\w[\\w.-]{0,127}")),
        "access.password",
        "must be the name of a secret from `selvedge secret set`, and cannot go with public");
    AppConfig.require(role == null || allow == Allow.TEAM, "access.role", "is for allow: team");
    from.forEach(
        range ->
            AppConfig.require(
                isRange(range),
                "access.from",
                "must list addresses or networks, such as 192.168.1.0/24"));
  }

  private static boolean isRange(String range) {
    String[] parts = range.split("/", 2);
    try {
      int bits = 8 * InetAddress.ofLiteral(parts[0]).getAddress().length;
      return parts[0].matches("(\\d+\\.){3}\\d+|[\\p{XDigit}:.]*:[\\p{XDigit}:.]*")
          && (parts.length == 1 || Integer.parseUnsignedInt(parts[1]) <= bits);
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  public boolean needsSignIn() {
    return allow != Allow.PUBLIC;
  }

  public boolean isOpen() {
    return !needsSignIn() && from.isEmpty();
  }

  public Role leastRole() {
    return requireNonNullElse(role, Role.READER);
  }

  /** Whether this may let in someone whom the other keeps out. */
  public boolean admitsMoreThan(Access other) {
    boolean byAddress = !other.from.isEmpty() && (from.isEmpty() || !other.from.containsAll(from));
    boolean byTeam =
        allow == Allow.TEAM
            && (other.allow != Allow.TEAM || !leastRole().includes(other.leastRole()));
    boolean byPassword = password != null && !password.equals(other.password);
    return byAddress || (other.needsSignIn() && (!needsSignIn() || byTeam || byPassword));
  }
}
