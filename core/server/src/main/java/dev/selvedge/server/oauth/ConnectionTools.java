package dev.selvedge.server.oauth;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.server.ServerToolset;
import dev.selvedge.server.access.ApiKey;
import dev.selvedge.server.access.ApiKeyStore;
import dev.selvedge.server.access.TemporaryTokens;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lists and ends what is signed in as a caller: programs through OAuth, and browsers. */
public record ConnectionTools(ToolsetContext context) {
  public static final String LIST = "list_connections";
  public static final String REVOKE = "revoke_connection";

  /** Whose connections to list. */
  public record Whose(@Doc("Everyone's, which needs the admin role") boolean all) {}

  /** One sign-in, with all the tokens that came from it. */
  public record Connection(
      @Doc("Names it, for revoking") String id,
      @Doc("The id of the caller that it acts as") String caller,
      @Doc("That caller's name") String member,
      @Doc("The most that it may do") Role role,
      @Doc("What the program calls itself; absent for a browser") @Untrusted
          @Nullable String program,
      @Doc("Where the program was sent its code") @Nullable String returnsTo,
      @Doc("When it ends, unless it is renewed") Instant expiresAt,
      @Doc("When the program last renewed its token, as it does hourly while in use")
          @Nullable Instant renewedAt) {
    public String label() {
      return program == null ? "A browser" : program;
    }
  }

  /** The list. */
  public record All(@Doc("Programs first, the latest first") List<Connection> connections) {}

  /** Which connection. */
  public record Named(@Doc("The connection's id") @Positional("ID") @Range(max = 100) String id) {}

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named(LIST, Whose.class, All.class)
            .description(
                "Lists the programs and browsers that are signed in as the caller, or as anyone.")
            .effect(Effect.READ)
            .role(Role.READER)
            .traits(Trait.NOT_FOR_MODELS, Trait.UNSCOPED)
            .command(
                "auth connections",
                "List the programs and browsers that are signed in.",
                "auth connections",
                "auth connections --all")
            .view(ConnectionTools::view)
            .handler((whose, call) -> new All(list(call.caller(), whose.all()))),
        Tool.named(REVOKE, Named.class, Connection.class)
            .description("Signs one program or browser out. Only an admin may name someone else's.")
            .effect(Effect.DESTRUCTIVE)
            .role(Role.READER)
            .traits(Trait.NOT_FOR_MODELS, Trait.UNSCOPED)
            .command(
                "auth disconnect",
                "Sign one program or browser out.",
                "auth disconnect 3f9c0a1b2d4e5f60")
            .text(ended -> ended.label() + " is signed out.")
            .handler(this::revoke));
  }

  private List<Connection> list(Caller caller, boolean all) {
    if (all && !managesEveryone(caller)) {
      throw ToolError.forbidden(
          "Only an admin whose key covers the toolset 'server' may list everyone's connections."
              + " Leave out 'all'.");
    }
    ApiKeyStore keys = new ApiKeyStore(context.database(), context.clock());
    return context
        .database()
        .list(
            "SELECT terms, expires_at FROM server_grant WHERE kind IN ('refresh', 'session') AND"
                + " spent = 0 AND expires_at > ? AND (caller = ? OR 1 = ?) ORDER BY kind,"
                + " expires_at DESC",
            row ->
                Map.entry(
                    Json.read(row.text("terms"), TemporaryTokens.Grant.class),
                    row.instant("expires_at")),
            context.clock().instant(),
            caller.id(),
            all)
        .stream()
        .map(stored -> describe(stored.getKey(), stored.getValue()))
        .filter(connection -> keys.of(connection.caller()).map(ApiKey::works).orElse(true))
        .toList();
  }

  private Connection describe(TemporaryTokens.Grant grant, Instant expiresAt) {
    Optional<String> client = Optional.ofNullable(grant.client());
    return new Connection(
        grant.family(),
        grant.identity().caller(),
        grant.identity().name(),
        grant.identity().role(),
        client
            .map(
                id ->
                    new ClientRegistration(context.database(), context.clock())
                        .find(id)
                        .map(ClientRegistration.Client::clientName)
                        .orElse(id))
            .orElse(null),
        Optional.ofNullable(grant.destination())
            .map(URI::create)
            .map(uri -> uri.getScheme() + "://" + uri.getHost())
            .orElse(null),
        expiresAt,
        client.map(_ -> expiresAt.minus(TemporaryTokens.Kind.REFRESH.life())).orElse(null));
  }

  private Connection revoke(Named named, Call call) {
    Connection connection =
        list(call.caller(), managesEveryone(call.caller())).stream()
            .filter(each -> each.id().equals(named.id().strip()))
            .findFirst()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "You have no such connection; it may have ended already. `selvedge auth"
                            + " connections` lists them."));
    context.database().update("DELETE FROM server_grant WHERE family = ?", connection.id());
    return connection;
  }

  public static boolean managesEveryone(Caller caller) {
    return caller.role().includes(Role.ADMIN)
        && (caller.toolsets().isEmpty() || caller.toolsets().contains(ServerToolset.NAME));
  }

  private static View view(All all) {
    if (all.connections().isEmpty()) {
      return new View().line("Nothing is signed in.");
    }
    return new View()
        .table(
            List.of("ID", "MEMBER", "ENDS", "WHAT"),
            all.connections(),
            each ->
                List.of(
                    Tone.FAINT.of(each.id()),
                    Tone.STRONG.of(each.member()),
                    Tone.PLAIN.of(each.expiresAt().truncatedTo(ChronoUnit.MINUTES).toString()),
                    Tone.PLAIN.of(each.label())));
  }
}
