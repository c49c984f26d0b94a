package dev.selvedge.api.web;

import dev.selvedge.api.Role;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers a reverse proxy that asks whether a visitor may reach an application, and signs visitors
 * in.
 */
@FunctionalInterface
public interface SignInGate {
  /** The gate's own pages lie under this path of each hostname. */
  String PREFIX = "/.selvedge/";

  String CHECK = PREFIX + "check";

  /** The proxy says in this header which rule applies. */
  String APPLICATION = "X-Selvedge-Application";

  /**
   * What the gate's answer gives the proxy to pass on. The last two are the request's own, less the
   * gate's secrets.
   */
  String USER = "X-Selvedge-User";

  String ROLE = "X-Selvedge-Role";
  String COOKIE = "X-Selvedge-Cookie";
  String AUTHORIZATION = "X-Selvedge-Authorization";

  /** The value of such a header that is to be left out. */
  String NONE = "-";

  /**
   * Who may enter.
   *
   * @param team the least role of a team member, or null if they are not let in
   */
  record Rule(String application, @Nullable Role team, @Nullable String password) {
    @Override
    public String toString() {
      return application;
    }
  }

  /** A gate that listens on loopback. */
  interface Running extends AutoCloseable {
    int port();

    @Override
    void close();
  }

  /** Port 0 is any free one. {@code rules} is given the header {@link #APPLICATION}. */
  Running openGate(int port, Function<String, Optional<Rule>> rules);
}
