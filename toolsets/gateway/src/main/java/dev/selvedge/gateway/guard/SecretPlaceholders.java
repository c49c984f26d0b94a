package dev.selvedge.gateway.guard;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Swaps secrets for tokens, and swaps a token back only where it came from. */
public final class SecretPlaceholders {
  public static final Duration LIFETIME = Duration.ofHours(12);

  /** Stands for a secret that is never given back, such as one that the caller typed. */
  public static final String MASK = "<REDACTED>";

  private static final Pattern TOKEN = Pattern.compile("<REDACTED:[0-9a-f]{16}>");
  private static final Pattern ANY_PLACEHOLDER =
      Pattern.compile("(?i)<REDACTED[^>]{0,64}>?|\\[redacted]");

  private record Origin(SecretLocation place, String field) {}

  private record Found(Origin origin, String secret) {}

  /** A body with its secrets put back, and those secrets. */
  public record Restored(JsonNode body, List<String> secrets) {}

  private final ToolsetContext context;

  public SecretPlaceholders(ToolsetContext context) {
    this.context = context;
  }

  static boolean isToken(String text) {
    return text.startsWith("<") && TOKEN.matcher(text).matches();
  }

  public static void refuseIn(String text, String where) {
    if (ANY_PLACEHOLDER.matcher(text).find()) {
      throw ToolError.forbidden(
          "A redaction token cannot be sent in " + where + ". Nothing was sent.");
    }
  }

  /** One secret in one place always gets the same token, so two reads can be compared. */
  public JsonNode hide(
      JsonNode tree, SecretLocation place, SecretFinder finder, Collection<String> neverRestored) {
    Map<String, Found> found = new HashMap<>();
    JsonNode clean =
        finder.replaceIn(
            tree,
            (field, secret) -> {
              if (neverRestored.contains(secret)) {
                return MASK;
              }
              Found one = new Found(new Origin(place, field), secret);
              String token =
                  "<REDACTED:"
                      + context
                          .secrets()
                          .fingerprint("gateway token", Json.compact(one))
                          .substring(0, 16)
                      + ">";
              found.put(token, one);
              return token;
            });
    if (!found.isEmpty()) {
      Instant now = context.clock().instant();
      context
          .database()
          .change(
              sql -> {
                sql.update("DELETE FROM gateway_token WHERE expires_at <= ?", now);
                found.forEach(
                    (token, one) ->
                        sql.update(
                            "INSERT INTO gateway_token (token, place, sealed, expires_at) VALUES"
                                + " (?, ?, ?, ?) ON CONFLICT (token) DO UPDATE SET expires_at ="
                                + " excluded.expires_at",
                            token,
                            Json.compact(one.origin()),
                            context
                                .secrets()
                                .seal(token + Json.compact(one.origin()), one.secret()),
                            now.plus(LIFETIME)));
              });
    }
    return clean;
  }

  public Restored restore(JsonNode body, SecretLocation place) {
    List<String> secrets = new ArrayList<>();
    return new Restored(restore(body, "", place, secrets), secrets);
  }

  private JsonNode restore(
      JsonNode node, String field, SecretLocation place, List<String> secrets) {
    if (node.isArray()) {
      return Json.array()
          .addAll(node.valueStream().map(item -> restore(item, field, place, secrets)).toList());
    }
    if (node.isObject()) {
      ObjectNode restored = Json.object();
      node.forEachEntry(
          (name, member) -> {
            refuseIn(name, "a field's name");
            restored.set(name, restore(member, name, place, secrets));
          });
      return restored;
    }
    if (node.isString() && isToken(node.asString())) {
      String secret = secretOf(node.asString(), new Origin(place, field));
      if (secret.startsWith(SecretFinder.NUMBER)) {
        secrets.add(secret.substring(1));
        return Json.parse(secrets.getLast(), field);
      }
    }
    return !node.isString()
        ? node
        : Json.tree(
            ANY_PLACEHOLDER
                .matcher(node.asString())
                .replaceAll(
                    token -> {
                      secrets.add(
                          secretOf(token.group(), new Origin(place, field))
                              .replace(SecretFinder.NUMBER, ""));
                      return Matcher.quoteReplacement(secrets.getLast());
                    }));
  }

  private String secretOf(String token, Origin wanted) {
    Found found =
        context
            .database()
            .first(
                "SELECT place, sealed FROM gateway_token WHERE token = ? AND expires_at > ?",
                row ->
                    context
                        .secrets()
                        .unseal(token + row.text("place"), row.text("sealed"))
                        .map(
                            secret ->
                                new Found(Json.read(row.text("place"), Origin.class), secret)),
                token,
                context.clock().instant())
            .flatMap(opened -> opened)
            .orElseThrow(
                () ->
                    ToolError.forbidden(
                        "'"
                            + wanted.field()
                            + "' holds a placeholder that stands for no secret, or has expired, and"
                            + " writing it would destroy the real value. Read it again and send the"
                            + " token unchanged. Nothing was sent."));
    if (!found.origin().field().equals(wanted.field())
        || !found.origin().place().isRelatedTo(wanted.place())) {
      throw ToolError.forbidden(
          "The token in '"
              + wanted.field()
              + "' was read under another field, path or API, and is restored only where it came"
              + " from. Nothing was sent.");
    }
    return found.secret();
  }
}
