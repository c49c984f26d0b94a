package dev.selvedge.server.access;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Role;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.web.SignInLinks;
import java.util.List;
import java.util.Optional;

/** Makes the single-use links that sign a browser in. */
public record Links(ToolsetContext context) implements SignInLinks {
  public static final String PATH = "/open/";

  /** The shared value under which a running server keeps its address fresh. */
  public static final String ADDRESS = "address";

  /** The server's address as the request being answered knows it. */
  public static final ScopedValue<String> ORIGIN = ScopedValue.newInstance();

  @Override
  public Optional<String> to(String path, Caller caller) {
    if (caller.isAnonymous()) {
      return Optional.empty();
    }
    Optional<String> origin =
        ORIGIN.isBound()
            ? Optional.of(ORIGIN.get())
            : new SharedValues(context.database(), context.clock()).get(ADDRESS);
    return origin.map(
        address -> {
          Optional<Key> key = new Keys(context.database(), context.clock()).of(caller.id());
          Identity reader =
              new Identity(
                  caller.id(),
                  key.map(Key::name).orElse(Identity.OWNER.name()),
                  Role.READER,
                  key.map(Key::toolsets).orElse(List.of()));
          return address
              + PATH
              + new Grants(context.database(), context.clock())
                  .issue(Grants.Kind.LINK, Grants.Grant.to(reader, path));
        });
  }
}
