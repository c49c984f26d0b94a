package dev.selvedge.gateway.manage;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.SecretNames;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.config.ProductProfile;
import dev.selvedge.io.http.LoopbackRedirect;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out an API's authentication from the flags that were given and what it had before. */
final class AuthFlags {
  private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

  private AuthFlags() {}

  static ApiConfig.Auth merge(AddApi.Input input, ApiConfig.Kind kind, ApiConfig.Auth old) {
    String secret = secretName(requireNonNullElse(input.secret(), old.secret()), "--secret");
    ApiConfig.Scheme scheme = scheme(input, kind, old, secret);
    String page =
        Optional.ofNullable(input.authorizationUrl())
            .or(() -> Optional.ofNullable(old.authorizationUrl()))
            .filter(url -> !url.isBlank())
            .orElse(null);
    // A token that the API had before must not go to a token server as a client's secret.
    boolean newSignIn = scheme == ApiConfig.Scheme.OAUTH && old.scheme() != scheme && page != null;
    if (newSignIn && input.secret() == null) {
      secret = "";
    }
    // A client that a user signs in through may have no secret.
    if (scheme != ApiConfig.Scheme.NONE
        && secret.isEmpty()
        && !(scheme == ApiConfig.Scheme.OAUTH && page != null)) {
      throw ToolError.invalid("Authentication needs --secret NAME.");
    }
    Optional<ApiConfig.Auth> same = Optional.of(old).filter(was -> was.scheme() == scheme);
    Optional<String> name = same.map(ApiConfig.Auth::name);
    String prefix = same.map(ApiConfig.Auth::prefix).orElse("");
    String usualHeader =
        kind == ApiConfig.Kind.GENERIC && input.prefix() != null
            ? "Authorization"
            : ProductProfile.of(kind).keyHeader();
    return switch (scheme) {
      case NONE -> new ApiConfig.Auth(scheme, "", "", "");
      case BEARER -> new ApiConfig.Auth(scheme, secret, "Authorization", "Bearer");
      case HEADER -> {
        String header = requireNonNullElse(input.header(), name.orElse(usualHeader));
        if (!HEADER_NAME.matcher(header).matches()) {
          throw ToolError.invalid(
              "--header takes only the header's name. Its value is the secret, after any"
                  + " --prefix.");
        }
        String kept = name.filter(header::equalsIgnoreCase).isPresent() ? prefix : "";
        yield new ApiConfig.Auth(
            scheme, secret, header, ControlCodes.oneLine(requireNonNullElse(input.prefix(), kept)));
      }
      case QUERY -> new ApiConfig.Auth(scheme, secret, needed(input.param(), name, "--param"), "");
      case BASIC -> new ApiConfig.Auth(scheme, secret, needed(input.user(), name, "--user"), "");
      case OAUTH ->
          new ApiConfig.Auth(
              scheme,
              secret,
              needed(input.clientId(), name, "--client-id"),
              requireNonNullElse(input.scope(), prefix),
              needed(input.tokenUrl(), same.map(ApiConfig.Auth::tokenUrl), "--token-url"),
              page,
              input.redirectUrl() == null
                  ? old.redirectUrl()
                  : LoopbackRedirect.checked(input.redirectUrl(), "--redirect-url").toString(),
              tokenParams(input, old));
    };
  }

  /** The kind of authentication that is named, or that a flag belongs to, or that there was. */
  private static ApiConfig.Scheme scheme(
      AddApi.Input input, ApiConfig.Kind kind, ApiConfig.Auth old, String secret) {
    if (input.auth() != null) {
      return input.auth();
    }
    if (input.header() != null) {
      return ApiConfig.Scheme.HEADER;
    }
    if (input.param() != null) {
      return ApiConfig.Scheme.QUERY;
    }
    if (input.user() != null) {
      return ApiConfig.Scheme.BASIC;
    }
    if (Stream.of(
            input.tokenUrl(),
            input.clientId(),
            input.scope(),
            input.audience(),
            input.tokenParam(),
            input.authorizationUrl(),
            input.redirectUrl())
        .anyMatch(Objects::nonNull)) {
      return ApiConfig.Scheme.OAUTH;
    }
    if (input.prefix() != null) {
      return ApiConfig.Scheme.HEADER;
    }
    if (old.scheme() != ApiConfig.Scheme.NONE || secret.isEmpty()) {
      return old.scheme();
    }
    return kind == ApiConfig.Kind.EDGECONNECT ? ApiConfig.Scheme.HEADER : ApiConfig.Scheme.BEARER;
  }

  private static String needed(@Nullable String value, Optional<String> old, String flag) {
    return Optional.ofNullable(value)
        .or(() -> old)
        .orElseThrow(
            () -> ToolError.invalid("That kind of authentication also needs " + flag + "."));
  }

  static String secretName(String name, String flag) {
    if (!CredentialRedactor.redact(name).equals(name) || !name.matches("(env:)?[\\w.-]{0,128}")) {
      throw ToolError.invalid(
          flag
              + " takes the name of a secret, not its value. Store the value with `selvedge secret"
              + " set NAME`.");
    }
    return name;
  }

  static Map<String, String> fixedHeaders(
      @Nullable Map<String, String> given, Map<String, String> old) {
    Map<String, String> headers = headers(given, old);
    headers.forEach(
        (name, value) -> {
          if (isSecret(name, value)) {
            throw ToolError.invalid(
                "The header "
                    + name
                    + " seems to hold a secret, which is not stored in the open. Use `selvedge"
                    + " secret set NAME` and --secret-header "
                    + name
                    + "=NAME.");
          }
          if (!value.matches("[ -~]+")) {
            throw ToolError.invalid("The header " + name + " must be one line of ASCII.");
          }
        });
    return headers;
  }

  static Map<String, String> secretHeaders(
      @Nullable Map<String, String> given, Map<String, String> old) {
    Map<String, String> headers = headers(given, old);
    headers.values().forEach(name -> secretName(name, "--secret-header"));
    return headers;
  }

  private static Map<String, String> headers(
      @Nullable Map<String, String> given, Map<String, String> old) {
    Map<String, String> headers = updated(old, given);
    if (!headers.keySet().stream()
        .allMatch(
            name ->
                HEADER_NAME.matcher(name).matches()
                    && !name.matches(
                        "(?i)host|connection|content-(length|type)|expect|upgrade|transfer-encoding"))) {
      throw ToolError.invalid(
          "Write a header as NAME=VALUE. Host, and the headers that describe the connection or the"
              + " body, cannot be set.");
    }
    return headers;
  }

  private static Map<String, String> tokenParams(AddApi.Input input, ApiConfig.Auth old) {
    Map<String, String> params =
        updated(
            updated(old.tokenParams(), input.tokenParam()),
            input.audience() == null ? null : Map.of("audience", input.audience()));
    params.forEach(
        (name, value) -> {
          if (isSecret(name, value)
              || name.matches(
                  "grant_type|client_id|scope|code.*|state|redirect_uri|response_type")) {
            throw ToolError.invalid(
                "--token-param cannot set "
                    + name
                    + ": it is a secret, or has a flag of its own, or is set by the sign-in.");
          }
        });
    return params;
  }

  private static boolean isSecret(String name, String value) {
    return SecretNames.isSecret(name)
        || name.matches("(?i).*authorization|cookie")
        || !CredentialRedactor.redact(value).equals(value);
  }

  private static Map<String, String> updated(
      Map<String, String> old, @Nullable Map<String, String> given) {
    Map<String, String> updated = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    updated.putAll(old);
    updated.putAll(requireNonNullElse(given, Map.of()));
    updated.values().removeIf(String::isEmpty);
    return updated;
  }
}
