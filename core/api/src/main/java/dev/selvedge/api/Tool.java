package dev.selvedge.api;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A tool, declared once. Its schemas, MCP listing, command, help and reference page all derive from
 * this declaration. Fields of the two records are named in snake case outside Java, and an input
 * field is optional when it is nullable, a boolean, a list or a map.
 *
 * @param <I> the input record
 * @param <O> the output record
 */
public final class Tool<I, O> {
  /** Characters of one result's JSON that a model's host is sent, unless the tool allows more. */
  public static final int DEFAULT_BUDGET = 40_000;

  private static final Pattern NAME = Pattern.compile("[a-zA-Z][a-zA-Z0-9_-]{0,63}");

  /** The input of a tool that takes none. */
  public record NoInput() {}

  /** Does the tool's work. It may assume a valid input and an authorized caller. */
  @FunctionalInterface
  public interface Handler<I, O> {
    O handle(I input, Call call);
  }

  /** What sets a tool apart from one that any caller with its role may use from anywhere. */
  public enum Trait {
    /** Works on this machine's files or processes, so it is never served. */
    LOCAL_ONLY,
    /** An operator's action, never offered to a model. */
    NOT_FOR_MODELS,
    /** Changes an outside system, so a model needs {@code --allow-write}. */
    NEEDS_WRITE_OPT_IN,
    /** Talks to systems outside Selvedge. */
    OPEN_WORLD,
    /** A metered tool that pays through {@link Call#metered}, so that a cached answer is free. */
    METERS_ITSELF,
    /** Repeating the call changes nothing more. */
    IDEMPOTENT,
    /** Should be in a model's view from the start, in hosts that defer tools. */
    ALWAYS_LOADED,
    /** Offered to a model only beside tools that need the write opt-in, on which it reports. */
    BESIDE_OPT_IN,
    /** Every call goes on the audit trail too, refused ones included. */
    AUDITED,
    /** Leaves no event, so that it works without a database. */
    UNRECORDED,
    /** May be called without a key, wherever a server lets such callers in. */
    ANONYMOUS,
    /** Is not handed to a sub-agent. */
    MAIN_AGENT_ONLY,
    /** Is not offered when the agent runs inside an editor. */
    NOT_IN_EDITORS,
    /** Concerns only the caller, so a key that is limited to other toolsets may still use it. */
    UNSCOPED
  }

  /** The sort of work that a tool does, by which an editor chooses its icon. */
  public enum Kind {
    READ,
    EDIT,
    SEARCH,
    EXECUTE,
    FETCH,
    THINK,
    OTHER
  }

  private final String name;
  private final Class<I> input;
  private final Class<O> output;
  private final @Nullable ObjectNode schema;
  private final String description;
  private final Kind kind;
  private final Effect effect;
  private final Role role;
  private final EnumSet<Trait> traits;
  private final List<String> aliases;
  private final @Nullable Command command;
  private final @Nullable McpExposure offer;
  private final @Nullable String card;
  private final int budget;
  private final String onFailure;
  private final @Nullable Function<O, String> text;
  private final @Nullable Function<O, View> view;
  private final Function<O, Optional<ToolError>> shortfall;
  private final TeamServer.@Nullable Relay<I, O> relay;
  private final BooleanSupplier isSetUp;
  private final Handler<I, O> handler;

  private Tool(Builder<I, O> builder, Handler<I, O> handler) {
    if (!isName(builder.name)) {
      throw new IllegalArgumentException("'" + builder.name + "' cannot name a tool");
    }
    name = builder.name;
    input = builder.input;
    output = builder.output;
    schema = builder.schema;
    description = requireNonNull(builder.description, name + " needs a description");
    effect = requireNonNull(builder.effect, name + " needs an effect");
    role = requireNonNull(builder.role, name + " needs a role");
    traits = EnumSet.copyOf(builder.traits);
    aliases = builder.aliases;
    command = builder.command;
    offer = builder.offer;
    card = builder.card;
    kind = builder.kind;
    budget = builder.budget;
    onFailure = builder.onFailure;
    text = builder.text;
    view = builder.view;
    shortfall = builder.shortfall;
    relay = builder.relay;
    isSetUp = builder.isSetUp;
    this.handler = handler;
  }

  public static <I, O> Builder<I, O> named(String name, Class<I> input, Class<O> output) {
    return new Builder<>(name, input, output);
  }

  /**
   * Starts a tool that is known only at run time, whose arguments are held to a JSON Schema. Unless
   * the builder is told otherwise, it is a write that needs the operator role.
   */
  public static Builder<ObjectNode, ToolReply> discovered(String name, ObjectNode inputSchema) {
    Builder<ObjectNode, ToolReply> builder = new Builder<>(name, ObjectNode.class, ToolReply.class);
    builder.schema = inputSchema.deepCopy().put("type", "object");
    return builder.description(name).effect(Effect.WRITE).role(Role.OPERATOR).text(ToolReply::text);
  }

  /** Starts a tool that only the home's owner uses, on this machine, and never a model. */
  public static <I, O> Builder<I, O> forOwner(
      String name, Class<I> input, Class<O> output, Effect effect) {
    return named(name, input, output)
        .effect(effect)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS);
  }

  /** Whether a tool may have this name. */
  public static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  /** The input's JSON Schema, for a tool that has no input record. */
  public Optional<ObjectNode> schema() {
    return Optional.ofNullable(schema);
  }

  public String name() {
    return name;
  }

  public Class<I> input() {
    return input;
  }

  public Class<O> output() {
    return output;
  }

  public String description() {
    return description;
  }

  public Effect effect() {
    return effect;
  }

  public Role role() {
    return role;
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public boolean isSetUp() {
    try {
      return isSetUp.getAsBoolean();
    } catch (ToolError _) {
      // A setting that cannot be read must not hide other tools. A call says what is wrong with it.
      return true;
    }
  }

  public List<String> aliases() {
    return aliases;
  }

  public Optional<Command> command() {
    return Optional.ofNullable(command);
  }

  public Optional<McpExposure> offer() {
    return Optional.ofNullable(offer);
  }

  public Optional<String> card() {
    return Optional.ofNullable(card);
  }

  public Kind kind() {
    return kind;
  }

  public int budget() {
    return budget;
  }

  public String onFailure() {
    return onFailure;
  }

  public Optional<String> text(O result) {
    return text == null ? Optional.empty() : Optional.of(text.apply(result));
  }

  public Optional<View> view(O result) {
    return view == null ? Optional.empty() : Optional.of(view.apply(result));
  }

  public Optional<ToolError> shortfall(O result) {
    return shortfall.apply(result);
  }

  /** Makes the call as a thin client does. */
  public O relay(I given, Call call, TeamServer server) {
    return relay == null
        ? server.call(name, given, output, call)
        : relay.relay(given, call, server);
  }

  public Handler<I, O> handler() {
    return handler;
  }

  /** Collects a declaration; {@link #handler} ends it. */
  public static final class Builder<I, O> {
    private final String name;
    private final Class<I> input;
    private final Class<O> output;
    private final EnumSet<Trait> traits = EnumSet.noneOf(Trait.class);
    private @Nullable ObjectNode schema;
    private @Nullable String description;
    private @Nullable Effect effect;
    private @Nullable Role role;
    private List<String> aliases = List.of();
    private @Nullable Command command;
    private @Nullable McpExposure offer;
    private TeamServer.@Nullable Relay<I, O> relay;
    private @Nullable String card;
    private Kind kind = Kind.OTHER;
    private int budget = DEFAULT_BUDGET;
    private String onFailure = "";
    private BooleanSupplier isSetUp = () -> true;
    private @Nullable Function<O, String> text;
    private @Nullable Function<O, View> view;
    private Function<O, Optional<ToolError>> shortfall = _ -> Optional.empty();

    private Builder(String name, Class<I> input, Class<O> output) {
      this.name = name;
      this.input = input;
      this.output = output;
    }

    /** What the tool does and when to call it. A model reads this, and hosts cut it at 2 KB. */
    public Builder<I, O> description(String description) {
      this.description = description;
      return this;
    }

    public Builder<I, O> effect(Effect effect) {
      this.effect = effect;
      return this;
    }

    /** The least role that may call the tool. */
    public Builder<I, O> role(Role role) {
      this.role = role;
      return this;
    }

    public Builder<I, O> traits(Trait... traits) {
      Collections.addAll(this.traits, traits);
      return this;
    }

    public Builder<I, O> kind(Kind kind) {
      this.kind = kind;
      return this;
    }

    /** Keeps the tool out of a model's list while it could only say that it is not set up. */
    public Builder<I, O> offeredWhen(BooleanSupplier isSetUp) {
      this.isSetUp = isSetUp;
      return this;
    }

    /** Other names that the tool answers to. */
    public Builder<I, O> aliases(String... aliases) {
      this.aliases = List.of(aliases);
      return this;
    }

    /** Gives the tool a command such as {@code "skills find"}; see {@link Command}. */
    public Builder<I, O> command(String words, String summary, String... examples) {
      this.command = new Command(List.of(words.split(" ", -1)), summary, List.of(examples));
      return this;
    }

    /**
     * Makes this a resource, a prompt or a method for MCP clients. A program reads those, so they
     * are not cut to a model's budget.
     */
    public Builder<I, O> offeredAs(McpExposure offer) {
      this.offer = offer;
      this.budget = Integer.MAX_VALUE;
      return this;
    }

    /** Names the {@code ui://} resource in which an MCP Apps host shows the result. */
    public Builder<I, O> card(String uri) {
      this.card = uri;
      return this;
    }

    /**
     * The most characters of the result's JSON over MCP. Its text always fits the smallest host.
     */
    public Builder<I, O> budget(int characters) {
      this.budget = characters;
      return this;
    }

    /** A sentence added to every failure that a model sees. */
    public Builder<I, O> onFailure(String advice) {
      this.onFailure = advice;
      return this;
    }

    /** Says a result in text for a model. Without it the model reads the result as JSON. */
    public Builder<I, O> text(Function<O, String> text) {
      this.text = text;
      return this;
    }

    /** Lays a result out for a person. Without it they read the model's text. */
    public Builder<I, O> view(Function<O, View> view) {
      this.view = view;
      return this;
    }

    /** Finds in a result a reason for its command to print it and still exit with a failure. */
    public Builder<I, O> shortfall(Function<O, Optional<ToolError>> shortfall) {
      this.shortfall = shortfall;
      return this;
    }

    /** Adds this machine's share of the work when the tool runs on a team server. */
    public Builder<I, O> relay(TeamServer.Relay<I, O> relay) {
      this.relay = relay;
      return this;
    }

    public Tool<I, O> handler(Handler<I, O> handler) {
      return new Tool<>(this, handler);
    }
  }
}
