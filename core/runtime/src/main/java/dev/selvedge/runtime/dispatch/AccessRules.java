package dev.selvedge.runtime.dispatch;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Surface;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides who may call what. Listings and calls both ask here, so they cannot disagree. */
final class AccessRules {
  private AccessRules() {}

  static void check(Caller caller, RegisteredTool listing) {
    refusal(caller, listing)
        .ifPresent(
            reason -> {
              throw new ToolError(
                  caller.isAnonymous() ? ErrorCode.UNAUTHENTICATED : ErrorCode.FORBIDDEN,
                  listing.tool().name() + " " + reason);
            });
  }

  static Optional<String> refusal(Caller caller, RegisteredTool listing) {
    Tool<?, ?> tool = listing.tool();
    if (caller.isAnonymous() && !tool.is(Tool.Trait.ANONYMOUS)) {
      return Optional.of("needs a key. Ask the server's operator for one.");
    }
    if (!tool.is(Tool.Trait.UNSCOPED)
        && !caller.toolsets().isEmpty()
        && !caller.toolsets().contains(listing.toolset())) {
      return Optional.of(
          "belongs to the toolset '"
              + listing.toolset()
              + "', which is not enabled for this caller.");
    }
    if (tool.is(Tool.Trait.LOCAL_ONLY) && !caller.local()) {
      return Optional.of("works only on your own machine. Run it there.");
    }
    if (tool.is(Tool.Trait.NOT_FOR_MODELS) && caller.isModel()) {
      return Optional.of(
          "is for the operator. Ask the user to run it"
              + tool.command()
                  .map(command -> " as `selvedge " + String.join(" ", command.words()) + "`.")
                  .orElse("."));
    }
    if (tool.offer().isPresent() && caller.surface() == Surface.AGENT) {
      return Optional.of("is a resource, prompt or method for MCP clients, not a tool.");
    }
    if (!caller.role().includes(tool.role())) {
      return Optional.of(
          "needs the "
              + tool.role().label()
              + " role, and this caller has "
              + caller.role().label()
              + ". Ask the operator for it.");
    }
    if (tool.is(Tool.Trait.NEEDS_WRITE_OPT_IN) && !caller.allowWrite()) {
      return Optional.of(
          "changes things outside Selvedge, which is off. The operator can start Selvedge with"
              + " --allow-write.");
    }
    return Optional.empty();
  }

  /** Checks the bound input, not the raw tree, so that no alias or spelling slips past. */
  static void checkArguments(Caller caller, Object input) {
    if (caller.local() || !(input instanceof Record)) {
      return;
    }
    for (Field field : Field.of(input.getClass())) {
      if (field.has(LocalOnly.class) && isGiven(field.valueIn(input))) {
        throw ToolError.forbidden(
            "'"
                + field.name()
                + "' names something on your own machine, so a server cannot take it. Run the tool"
                + " locally.");
      }
    }
  }

  /** Whether neither the tool nor this input of it is tied to this machine. */
  static boolean mayRunElsewhere(Tool<?, ?> tool, Object input) {
    return !tool.is(Tool.Trait.LOCAL_ONLY)
        && tool.schema().isEmpty()
        && Field.of(input.getClass()).stream()
            .noneMatch(field -> field.has(LocalOnly.class) && isGiven(field.valueIn(input)));
  }

  private static boolean isGiven(@Nullable Object value) {
    return value != null
        && !value.equals(false)
        && !value.equals(List.of())
        && !value.equals(Map.of());
  }
}
