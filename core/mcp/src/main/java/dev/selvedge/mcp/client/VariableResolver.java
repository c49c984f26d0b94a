package dev.selvedge.mcp.client;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Fills in an entry's <code>${NAME}</code>s, and keeps the secrets among them out of what is said.
 */
final class VariableResolver {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\{(?:env:)?([\\w.-]++)(?::-([^}]*+))?}");
  private static final int SHORTEST_SECRET = 6;

  private final ToolsetContext context;
  private final boolean literal;
  private final Set<String> secrets = ConcurrentHashMap.newKeySet();

  /** An editor's entries are {@code literal}: it has filled them in itself. */
  VariableResolver(ToolsetContext context, boolean literal) {
    this.context = context;
    this.literal = literal;
  }

  static boolean isIn(String text) {
    return REFERENCE.matcher(text).find();
  }

  static List<String> namesIn(String text) {
    return REFERENCE.matcher(text).results().map(found -> found.group(1)).toList();
  }

  String fill(String text) {
    return literal
        ? text
        : REFERENCE
            .matcher(text)
            .replaceAll(found -> Matcher.quoteReplacement(valueOf(found.group(1), found.group(2))));
  }

  /** The same for what a child process is given, which is never a model provider's key. */
  String fillForChild(String text) {
    Optional<String> withheld =
        namesIn(literal ? "" : text).stream().filter(EnvironmentAllowlist::isWithheld).findFirst();
    if (withheld.isPresent()) {
      throw ToolError.forbidden(
          withheld.get()
              + " is Selvedge's own, and reaches no child process. Give the server a key of its own"
              + " with `selvedge secret set NAME`, and write ${NAME}.");
    }
    return fill(text);
  }

  /** Notes a value as one to hide, and returns it. */
  String secret(String value) {
    Stream.of(value, value.replaceFirst("^\\w+ +", ""))
        .filter(each -> each.length() >= SHORTEST_SECRET)
        .forEach(secrets::add);
    return value;
  }

  String hide(String text) {
    return CredentialRedactor.hide(text, secrets);
  }

  JsonNode hide(JsonNode tree) {
    return Json.mapStrings(tree, this::hide);
  }

  private String valueOf(String name, @Nullable String fallback) {
    boolean isPlain =
        context.environment().variable(name).isPresent()
            && !EnvironmentAllowlist.namesASecret(name);
    return context
        .variableOrSecret(name)
        .map(value -> isPlain ? value : secret(value))
        .or(() -> Optional.ofNullable(fallback))
        .orElseThrow(
            () ->
                ToolError.notFound(
                    name
                        + " is not set. Set that variable, or run `selvedge secret set "
                        + name
                        + "`."));
  }
}
