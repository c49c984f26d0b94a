package dev.selvedge.gateway.manage;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.config.ProductProfile;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out an API's authentication from the flags that were given and what it had before. */
final class AuthFlags {
  private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

  private AuthFlags() {}

  static ApiConfig.Auth merge(AddApi.Input input, ApiConfig.Kind kind, ApiConfig.Auth old) {
    String secret = requireNonNullElse(input.secret(), old.secret());
    if (!CredentialRedactor.redact(secret).equals(secret)
        || !secret.matches("(env:)?[\\w.-]{0,128}")) {
      throw ToolError.invalid(
          "--secret takes the name of a secret, not its value. Store the value with `selvedge"
              + " secret set NAME`.");
    }
    ApiConfig.Scheme scheme = scheme(input, kind, old, secret);
    if (scheme != ApiConfig.Scheme.NONE && secret.isEmpty()) {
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
      case NONE -> new ApiConfig.Auth(scheme, "", "", "", null);
      case BEARER -> new ApiConfig.Auth(scheme, secret, "Authorization", "Bearer", null);
      case HEADER -> {
        String header = requireNonNullElse(input.header(), name.orElse(usualHeader));
        if (!HEADER_NAME.matcher(header).matches()) {
          throw ToolError.invalid(
              "--header takes only the header's name. Its value is the secret, after any"
                  + " --prefix.");
        }
        String kept = name.filter(header::equalsIgnoreCase).isPresent() ? prefix : "";
        yield new ApiConfig.Auth(
            scheme,
            secret,
            header,
            ControlCodes.oneLine(requireNonNullElse(input.prefix(), kept)),
            null);
      }
      case QUERY ->
          new ApiConfig.Auth(scheme, secret, needed(input.param(), name, "--param"), "", null);
      case BASIC ->
          new ApiConfig.Auth(scheme, secret, needed(input.user(), name, "--user"), "", null);
      case OAUTH ->
          new ApiConfig.Auth(
              scheme,
              secret,
              needed(input.clientId(), name, "--client-id"),
              requireNonNullElse(input.scope(), prefix),
              needed(input.tokenUrl(), same.map(ApiConfig.Auth::tokenUrl), "--token-url"));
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
    if (input.tokenUrl() != null || input.clientId() != null || input.scope() != null) {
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
}
