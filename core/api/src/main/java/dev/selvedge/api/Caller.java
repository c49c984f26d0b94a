package dev.selvedge.api;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Who is calling.
 *
 * @param id stable across connections; history and ratings belong to it
 * @param connection names one conversation, within which "the last search" has a meaning
 * @param local whether the caller is on this machine and may name its files
 * @param allowWrite whether the operator has opted in to changes to outside systems
 * @param toolsets the only toolsets that the caller may use; empty means all
 * @param name what people call them
 * @param address where on the network they are, if the audit trail is to hold that
 */
public record Caller(
    String id,
    Role role,
    Surface surface,
    String connection,
    boolean local,
    boolean allowWrite,
    List<String> toolsets,
    String name,
    @Nullable String address) {

  /** The id of the home's owner, and of models that act for them. */
  public static final String OWNER = "owner";

  /** Starts the id of a server's caller who has no key. */
  public static final String ANONYMOUS = "anonymous:";

  /** Starts the id of the team's own monitoring, tests and jobs, which statistics leave out. */
  public static final String INTERNAL = "internal:";

  public Caller {
    toolsets = List.copyOf(toolsets);
  }

  /** A caller who is known only by their id. */
  public Caller(
      String id,
      Role role,
      Surface surface,
      String connection,
      boolean local,
      boolean allowWrite,
      List<String> toolsets) {
    this(id, role, surface, connection, local, allowWrite, toolsets, id, null);
  }

  /** The home's owner at their own terminal. */
  public static Caller owner() {
    return new Caller(OWNER, Role.ADMIN, Surface.CLI, "cli", true, true, List.of());
  }

  /** A model that acts for the owner, on a connection of its own. */
  public static Caller localModel(
      Surface surface, Role role, boolean allowWrite, List<String> toolsets) {
    String connection = Long.toHexString(ThreadLocalRandom.current().nextLong());
    return new Caller(OWNER, role, surface, connection, true, allowWrite, toolsets);
  }

  public boolean isAnonymous() {
    return id.startsWith(ANONYMOUS);
  }

  public boolean isModel() {
    return surface.isModel();
  }

  /** Whether a person is looking through results as they type, so that no request is final. */
  public boolean isBrowsing() {
    return surface == Surface.PAGE || surface == Surface.TERMINAL_LIST;
  }

  /** Whether the caller is Selvedge's own agent, whose whole conversation is known. */
  public boolean isOwnAgent() {
    return surface == Surface.AGENT;
  }

  /** The conversation that this call belongs to. A sub-agent connects as {@code parent/n}. */
  public String conversation() {
    return connection.split("/", 2)[0];
  }

  public boolean isSubAgent() {
    return connection.contains("/");
  }
}
