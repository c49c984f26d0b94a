package dev.selvedge.server.access;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Role;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.web.SignInLinks;
import java.util.List;
import java.util.Optional;

/** Makes the single-use links that sign a browser in. */
public record SignInLinkIssuer(ToolsetContext context) implements SignInLinks {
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
            : new ExpiringValueStore(context.database(), context.clock()).get(ADDRESS);
    return origin.map(
        address -> {
          Optional<ApiKey> key =
              new ApiKeyStore(context.database(), context.clock()).of(caller.id());
          Identity reader =
              new Identity(
                  caller.id(),
                  key.map(ApiKey::name)
                      .orElse(
                          caller.name().equals(caller.id())
                              ? Identity.OWNER.name()
                              : caller.name()),
                  Role.READER,
                  key.map(ApiKey::toolsets).orElse(List.of()));
          return address
              + PATH
              + new TemporaryTokens(context.database(), context.clock())
                  .issue(TemporaryTokens.Kind.LINK, TemporaryTokens.Grant.to(reader, path));
        });
  }
}
