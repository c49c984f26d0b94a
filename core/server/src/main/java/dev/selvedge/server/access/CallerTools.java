package dev.selvedge.server.access;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What callers may learn and do about themselves. */
public final class CallerTools {
  public static final String WHOAMI = "whoami";
  public static final String LINK = "create_sign_in_link";

  /** Who a caller is. */
  public record Self(
      @Doc("The id under which your calls are recorded") String caller,
      @Doc("Your key's name") String name,
      @Doc("The most that you may do") Role role,
      @Doc("Whether you may change applications") boolean writesEnabled,
      @Doc("The only toolsets that you may use; empty means all") List<String> toolsets,
      @Doc("The toolsets that are set up there, and open to you") List<String> available,
      @Doc("The team server that answered, if one did") @Nullable String server,
      @Doc("Your key's id") @Nullable String keyId,
      @Doc("When your key stops working") @Nullable Instant expiresAt) {}

  /** Where a link should lead. */
  public record Destination(
      @Doc("The page to end at; the first page by default") @Range(max = 500)
          @Nullable String path) {}

  /** A link. */
  public record Link(
      @Doc("Signs one browser in as you, with the reader's role, within ten minutes") String url) {}

  private final ToolsetContext context;

  public CallerTools(ToolsetContext context) {
    this.context = context;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named(WHOAMI, Tool.NoInput.class, Self.class)
            .description("Says who the caller is, and what they may do.")
            .effect(Effect.READ)
            .role(Role.READER)
            .traits(Trait.BESIDE_OPT_IN, Trait.UNSCOPED, Trait.UNRECORDED)
            .command("whoami", "Show who you are signed in as, and where.", "whoami")
            .view(CallerTools::view)
            .handler((_, call) -> self(call.caller())),
        Tool.named(LINK, Destination.class, Link.class)
            .description("Makes a link that signs one browser in as the caller.")
            .effect(Effect.WRITE)
            .role(Role.READER)
            .traits(Trait.NOT_FOR_MODELS, Trait.UNSCOPED)
            .text(Link::url)
            .handler(this::link));
  }

  private Self self(Caller caller) {
    Optional<ApiKey> key =
        caller.local()
            ? Optional.empty()
            : new ApiKeyStore(context.database(), context.clock()).of(caller.id());
    return new Self(
        caller.id(),
        key.map(ApiKey::name).orElse(caller.name()),
        caller.role(),
        caller.allowWrite() && caller.role().includes(Role.OPERATOR),
        key.map(ApiKey::toolsets).orElse(List.of()),
        context.configuredToolsets().stream()
            .filter(name -> caller.toolsets().isEmpty() || caller.toolsets().contains(name))
            .toList(),
        SignInLinkIssuer.ORIGIN.isBound() ? SignInLinkIssuer.ORIGIN.get() : null,
        key.map(ApiKey::id).orElse(null),
        key.map(ApiKey::expiresAt).orElse(null));
  }

  private Link link(Destination destination, Call call) {
    return new SignInLinkIssuer(context)
        .to(requireNonNullElse(destination.path(), "/"), call.caller())
        .map(Link::new)
        .orElseThrow(
            () ->
                new ToolError(
                    ErrorCode.UNAVAILABLE,
                    "No server is running on this home. Start one with `selvedge ui`."));
  }

  private static View view(Self self) {
    if (self.server() == null) {
      return new View()
          .line("You are this home's owner, and signed in to no team server.")
          .hint("Sign in to one", "selvedge auth login URL");
    }
    View view =
        new View()
            .line(
                Tone.STRONG.of(self.name()),
                Tone.PLAIN.of(", " + self.role().label() + " at " + self.server()));
    if (!self.toolsets().isEmpty()) {
      view.line(Tone.FAINT.of("Limited to: "), Tone.PLAIN.of(String.join(", ", self.toolsets())));
    }
    return self.expiresAt() == null
        ? view
        : view.line(
            Tone.FAINT.of("The key expires at "), Tone.PLAIN.of(self.expiresAt().toString()));
  }
}
