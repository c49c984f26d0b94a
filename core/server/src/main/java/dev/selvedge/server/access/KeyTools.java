package dev.selvedge.server.access;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.time.ExpiryParser;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes, lists and revokes keys. */
public final class KeyTools {
  public static final String CREATE = "create_key";
  public static final String LIST = "list_keys";
  public static final String REVOKE = "revoke_key";

  /** What to make. */
  public record Wanted(
      @Doc("Whose it is") @Positional("NAME") @Range(min = 1, max = 100) String name,
      @Doc("The most that it may do; reader by default") @Nullable Role role,
      @Doc("Let it use only these toolsets, with commas between them") @Range(max = 50)
          List<String> toolsets,
      @Doc("When it stops working: a length such as 90d, or a date") @Nullable String expires,
      @Doc("Leave its calls out of statistics, as for monitoring") boolean internal,
      @Doc("Revoke this key, and take over its history, role and toolsets")
          @Nullable String replaces) {}

  /** A new key, which is shown this once. */
  public record Made(
      @Doc("Names it, for example to revoke it") String id,
      @Doc("Send it as `Authorization: Bearer`. It cannot be shown again") String key,
      @Doc("Whose it is") String name,
      @Doc("The most that it may do") Role role,
      @Doc("The only toolsets that it may use; empty means all") List<String> toolsets,
      @Doc("When it stops working") @Nullable Instant expiresAt) {}

  /** Which key. */
  public record Named(
      @Doc("The key's id, or a name that only one key has") @Positional("ID") String id) {}

  /** All keys. */
  public record All(@Doc("Every key, oldest first") List<ApiKey> keys) {}

  private record Facts(String key) {}

  private final ToolsetContext context;

  public KeyTools(ToolsetContext context) {
    this.context = context;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named(CREATE, Wanted.class, Made.class)
            .description(
                "Makes a key for the team server. Only its hash is stored, so it is shown once.")
            .effect(Effect.WRITE)
            .role(Role.ADMIN)
            .traits(Trait.NOT_FOR_MODELS)
            .command(
                "key create",
                "Make a key for the team server.",
                "key create ada --role admin",
                "key create ci --toolsets skills --expires 90d")
            .view(KeyTools::view)
            .handler(this::create),
        Tool.named(LIST, Tool.NoInput.class, All.class)
            .description("Lists the team server's keys, without the keys themselves.")
            .effect(Effect.READ)
            .role(Role.ADMIN)
            .traits(Trait.NOT_FOR_MODELS)
            .command("key list", "List the keys.", "key list")
            .view(KeyTools::view)
            .handler((_, _) -> new All(keys().all())),
        Tool.named(REVOKE, Named.class, ApiKey.class)
            .description("Ends a key at once, with every session and token that came from it.")
            .effect(Effect.DESTRUCTIVE)
            .role(Role.ADMIN)
            .traits(Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
            .command(
                "key revoke",
                "End a key, and all that was signed in with it.",
                "key revoke key_3f9c0a1b2d4e5f60")
            .text(key -> "Revoked " + key.id() + " (" + key.name() + ").")
            .handler(this::revoke));
  }

  private Made create(Wanted wanted, Call call) {
    String name = ControlCodes.oneLine(wanted.name()).strip();
    if (name.isEmpty()) {
      throw ToolError.invalid("A key's name cannot be blank.");
    }
    Instant expiresAt =
        wanted.expires() == null
            ? null
            : ExpiryParser.parse(wanted.expires(), context.clock().instant());
    List<String> toolsets = known(wanted.toolsets());
    String id = TokenGenerator.name("key_");
    String secret = TokenGenerator.next();
    call.describeEvent(new Facts(id));
    return context
        .database()
        .write(
            _ -> {
              Identity basis =
                  wanted.replaces() == null
                      ? new Identity(
                          (wanted.internal() ? Caller.INTERNAL : "") + id,
                          name,
                          Role.READER,
                          List.of())
                      : retire(wanted.replaces());
              Identity identity =
                  new Identity(
                      basis.caller(),
                      name,
                      requireNonNullElse(wanted.role(), basis.role()),
                      toolsets.isEmpty() ? basis.toolsets() : toolsets);
              checkWithinOwnScope(identity, call.caller());
              keys().add(id, secret, identity, expiresAt);
              return new Made(id, secret, name, identity.role(), identity.toolsets(), expiresAt);
            });
  }

  /** Revokes whichever key now holds that history, so that one caller never has two. */
  private Identity retire(String typed) {
    ApiKey current = keys().of(keys().named(typed).caller()).orElseThrow();
    keys().revoke(current);
    return current.identity();
  }

  private void checkWithinOwnScope(Identity made, Caller maker) {
    List<String> own = keys().of(maker.id()).map(ApiKey::toolsets).orElse(List.of());
    if (!own.isEmpty() && (made.toolsets().isEmpty() || !own.containsAll(made.toolsets()))) {
      throw ToolError.forbidden(
          "Your key is limited to "
              + String.join(", ", own)
              + ", so a key that it makes must be too. Give its toolsets.");
    }
  }

  private List<String> known(List<String> typed) {
    List<String> names =
        typed.stream()
            .flatMap(Pattern.compile("[,\\s]+")::splitAsStream)
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList();
    for (String name : names) {
      if (!context.toolsetNames().contains(name)) {
        throw ToolError.invalid(
            "There is no toolset '"
                + Texts.shorten(name, 40)
                + "'."
                + DidYouMean.suggest(name, context.toolsetNames())
                + " The toolsets are: "
                + String.join(", ", context.toolsetNames())
                + ".");
      }
    }
    return names;
  }

  private ApiKey revoke(Named named, Call call) {
    ApiKey key = keys().named(named.id());
    if (key.works()
        && key.caller().equals(call.caller().id())
        && call.person().confirm(ownKeyWarning(key)) == UserPrompter.Answer.NO) {
      throw new ToolError(ErrorCode.CANCELLED, "The key was not revoked.");
    }
    keys().revoke(key);
    call.describeEvent(new Facts(key.id()));
    return keys().named(key.id());
  }

  private String ownKeyWarning(ApiKey key) {
    boolean last =
        keys().all().stream()
            .noneMatch(
                other ->
                    other.works() && other.role() == Role.ADMIN && !other.id().equals(key.id()));
    return "This is the key that you are signed in with ("
        + key.name()
        + "). Revoking it signs you out everywhere."
        + (last
            ? "\n"
                + "It is also the last admin's key: a new one can then be made only on the"
                + " server, with `selvedge key create`."
            : "")
        + "\nRevoke it?";
  }

  private ApiKeyStore keys() {
    return new ApiKeyStore(context.database(), context.clock());
  }

  private static View view(Made made) {
    return new View()
        .line(
            Tone.GOOD.of("Made "),
            Tone.PLAIN.of(
                made.id()
                    + " for "
                    + made.name()
                    + ", as "
                    + made.role().label()
                    + ". It is shown only now:"))
        .blank()
        .verbatim("  " + made.key())
        .blank()
        .hint("Its holder signs in with", "selvedge auth login URL");
  }

  private static View view(All all) {
    if (all.keys().isEmpty()) {
      return new View()
          .line("There are no keys yet.")
          .hint("Make one", "selvedge key create NAME --role admin");
    }
    return new View()
        .table(
            List.of("ID", "NAME", "ROLE", "STATUS", "LAST USED", "EXPIRES", "TOOLSETS"),
            all.keys(),
            key ->
                List.of(
                    Tone.FAINT.of(key.id()),
                    Tone.STRONG.of(key.name()),
                    Tone.PLAIN.of(key.role().label()),
                    (key.works() ? Tone.GOOD : Tone.BAD).of(JsonShape.nameOf(key.status())),
                    Tone.PLAIN.of(moment(key.usedAt())),
                    Tone.PLAIN.of(moment(key.expiresAt())),
                    Tone.PLAIN.of(
                        key.toolsets().isEmpty() ? "all" : String.join(", ", key.toolsets()))));
  }

  private static String moment(@Nullable Instant instant) {
    return instant == null ? "never" : instant.truncatedTo(ChronoUnit.MINUTES).toString();
  }
}
