package dev.selvedge.gateway.guard;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.SecretNames;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.config.PathPattern;
import dev.selvedge.gateway.config.ProductProfile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the secrets in a reply or a request: by field name, by the spec, by path, and by shape. */
public final class SecretFinder {
  /** Beyond {@link SecretNames}: what devices call their secrets, in any spelling. */
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?:pwd|psk|(?:priv|privacy|client|account|license|licence|shared|signing|encryption|session|md5)key)s?(?:hash|value|data|pem|\\d)?$|^(?:connectionstring|recoverycodes|tokens)$");

  /** Precedes a secret that was a number, so that it is given back as one. */
  static final String NUMBER = "\0";

  private static final Pattern ABOUT_CREDENTIALS =
      Pattern.compile("(?i)token|secret|credential|api_?key");
  private static final Pattern RANDOM =
      Pattern.compile("(?=.*\\d)(?=.*[A-Za-z])[A-Za-z0-9+/_]{32,200}={0,2}");

  /** What precedes a secret in a device's configuration, in XML, and in YAML. */
  private static final String LABELS =
      String.join(
          "|",
          "^\\h*+(?:[\\w-]++\\h){0,6}?(?:password|community|pre-?shared-?key|secret)(?:\\h\\d)?\\h",
          "<[\\w:-]{0,40}(?:password|secret|token|apikey)>",
          "^[\\h-]*+[\\w-]{0,40}(?:password|secret|token|api_?key):\\h");

  private static final Pattern IN_TEXT =
      Pattern.compile("(?im)(" + LABELS + ")(?!<REDACTED)(\\S[^\\s<]{3,})(?=$|<|\\hr[ow]$)");
  private static final Pattern NOT_A_LETTER = Pattern.compile("[^a-z0-9]");
  private static final int SHORTEST_KNOWN = 4;

  /** Gives what stands in for a secret that was found under a field. */
  @FunctionalInterface
  public interface Substitute {
    String replace(String field, String secret);
  }

  private final Set<String> names = new HashSet<>();
  private final Set<String> wholeFields = new HashSet<>();
  private final Map<String, Boolean> judged = new HashMap<>();
  private final List<String> known;
  private final boolean wholeReply;
  private final boolean aboutCredentials;

  /** {@code known} are secrets that were sent, and that a server might echo anywhere. */
  public SecretFinder(ConnectedApi service, SecretLocation place, Collection<String> known) {
    List<ProductProfile.SecretRule> rules =
        service.profile().secretFields().stream()
            .filter(rule -> PathPattern.matches(rule.path(), place.path()))
            .toList();
    Stream.of(
            service.profile().secretNames(),
            service.api().rules().secretFields(),
            service.spec().facts().secretFields())
        .flatMap(List::stream)
        .map(SecretFinder::plain)
        .forEach(names::add);
    rules.stream()
        .flatMap(rule -> rule.fields().stream())
        .map(SecretFinder::plain)
        .forEach(wholeFields::add);
    this.wholeReply = rules.stream().anyMatch(ProductProfile.SecretRule::whole);
    this.aboutCredentials = ABOUT_CREDENTIALS.matcher(place.path()).find();
    this.known =
        known.stream()
            .filter(secret -> secret.length() >= SHORTEST_KNOWN)
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  public JsonNode replaceIn(JsonNode tree, Substitute substitute) {
    return walk(tree, "", wholeReply, wholeReply, substitute);
  }

  public boolean holdsSecret(String text) {
    return wholeReply || !inText(text, "", (_, _) -> "").equals(text);
  }

  /** {@code secret} holds for a string here; {@code throughout} for every string below, too. */
  private JsonNode walk(
      JsonNode node, String field, boolean secret, boolean throughout, Substitute substitute) {
    if (node.isArray()) {
      return Json.array()
          .addAll(
              node.valueStream()
                  .map(
                      item -> walk(item, field, secret && !item.isObject(), throughout, substitute))
                  .toList());
    }
    if (node.isObject()) {
      boolean labelledSecret =
          secret
              || Stream.of("name", "key")
                  .anyMatch(
                      label ->
                          node.path(label).isString() && isSecretName(node.path(label).asString()))
              || node.path("secret").booleanValue(false);
      ObjectNode clean = Json.object();
      node.forEachEntry(
          (name, member) -> {
            boolean all = throughout || wholeFields.contains(plain(name));
            boolean isValue =
                (labelledSecret && name.equalsIgnoreCase("value"))
                    || (secret && name.equalsIgnoreCase("key"));
            clean.set(
                withoutKnown(name, name, substitute),
                walk(member, name, all || isValue || isSecretName(name), all, substitute));
          });
      return clean;
    }
    if (node.isIntegralNumber()
        && (CredentialRedactor.isSecretField(field, node)
            || names.contains(plain(field))
            || (secret && !throughout && field.equalsIgnoreCase("value")))) {
      return Json.tree(substitute.replace(field, NUMBER + node.asString()));
    }
    if (!node.isString()
        || node.asString().isEmpty()
        || SecretPlaceholders.isToken(node.asString())) {
      return node;
    }
    String text = node.asString();
    return Json.tree(
        secret
                || CredentialRedactor.isSecretField(field, node)
                || (aboutCredentials && RANDOM.matcher(text).matches())
            ? substitute.replace(field, text)
            : inText(text, field, substitute));
  }

  private String inText(String text, String field, Substitute substitute) {
    String clean = withoutKnown(text, field, substitute);
    if (clean.startsWith("{\"")) {
      clean = inEmbeddedJson(clean, field, substitute);
    }
    clean =
        CredentialRedactor.replace(
            clean,
            secret -> secret.contains("<REDACTED") ? secret : substitute.replace(field, secret));
    boolean isDocument = field.isEmpty() || clean.indexOf('\n') >= 0;
    return isDocument
        ? IN_TEXT
            .matcher(clean)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        found.group(1) + substitute.replace(field, found.group(2))))
        : clean;
  }

  /** Logs and settings often hold JSON inside a string. Its text is kept but for the secrets. */
  private String inEmbeddedJson(String text, String field, Substitute substitute) {
    List<String> secrets = new ArrayList<>();
    try {
      walk(
          Json.parse(text, field),
          field,
          false,
          false,
          (_, secret) -> {
            secrets.add(secret);
            return "";
          });
    } catch (ToolError _) {
      return text;
    }
    String clean = text;
    for (String secret : secrets) {
      String quoted = Json.compact(secret);
      clean =
          clean.replace(
              quoted,
              '"' + substitute.replace(field, quoted.substring(1, quoted.length() - 1)) + '"');
    }
    return clean;
  }

  private String withoutKnown(String text, String field, Substitute substitute) {
    String clean = text;
    for (String secret : known) {
      if (clean.contains(secret)) {
        clean = clean.replace(secret, substitute.replace(field, secret));
      }
    }
    return clean;
  }

  private boolean isSecretName(String name) {
    return name.length() <= 100
        && judged.computeIfAbsent(
            name,
            _ -> {
              String plain = plain(name);
              return names.contains(plain)
                  || SecretNames.isSecret(name)
                  || SECRET_NAME.matcher(plain).find();
            });
  }

  private static String plain(String name) {
    return NOT_A_LETTER.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
  }
}
