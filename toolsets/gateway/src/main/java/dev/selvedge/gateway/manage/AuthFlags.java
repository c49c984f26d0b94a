package dev.selvedge.gateway.manage;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.Credentials;
import dev.selvedge.gateway.config.Api;
import dev.selvedge.gateway.config.Profile;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out an API's authentication from the flags that were given and what it had before. */
final class AuthFlags {
  private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

  private AuthFlags() {}

  static Api.Auth merge(AddApi.Input input, Api.Kind kind, Api.Auth old) {
    String secret = requireNonNullElse(input.secret(), old.secret());
    if (!Credentials.redact(secret).equals(secret) || !secret.matches("(env:)?[\\w.-]{0,128}")) {
      throw ToolError.invalid(
          "--secret takes the name of a secret, not its value. Store the value with `selvedge"
              + " secret set NAME`.");
    }
    Api.Scheme scheme = scheme(input, kind, old, secret);
    if (scheme != Api.Scheme.NONE && secret.isEmpty()) {
      throw ToolError.invalid("Authentication needs --secret NAME.");
    }
    Optional<Api.Auth> same = Optional.of(old).filter(was -> was.scheme() == scheme);
    Optional<String> name = same.map(Api.Auth::name);
    String prefix = same.map(Api.Auth::prefix).orElse("");
    String usualHeader =
        kind == Api.Kind.GENERIC && input.prefix() != null
            ? "Authorization"
            : Profile.of(kind).keyHeader();
    return switch (scheme) {
      case NONE -> new Api.Auth(scheme, "", "", "", null);
      case BEARER -> new Api.Auth(scheme, secret, "Authorization", "Bearer", null);
      case HEADER -> {
        String header = requireNonNullElse(input.header(), name.orElse(usualHeader));
        if (!HEADER_NAME.matcher(header).matches()) {
          throw ToolError.invalid(
              "--header takes only the header's name. Its value is the secret, after any"
                  + " --prefix.");
        }
        String kept = name.filter(header::equalsIgnoreCase).isPresent() ? prefix : "";
        yield new Api.Auth(
            scheme,
            secret,
            header,
            Controls.oneLine(requireNonNullElse(input.prefix(), kept)),
            null);
      }
      case QUERY -> new Api.Auth(scheme, secret, needed(input.param(), name, "--param"), "", null);
      case BASIC -> new Api.Auth(scheme, secret, needed(input.user(), name, "--user"), "", null);
      case OAUTH ->
          new Api.Auth(
              scheme,
              secret,
              needed(input.clientId(), name, "--client-id"),
              requireNonNullElse(input.scope(), prefix),
              needed(input.tokenUrl(), same.map(Api.Auth::tokenUrl), "--token-url"));
    };
  }

  /** The kind of authentication that is named, or that a flag belongs to, or that there was. */
  private static Api.Scheme scheme(AddApi.Input input, Api.Kind kind, Api.Auth old, String secret) {
    if (input.auth() != null) {
      return input.auth();
    }
    if (input.header() != null) {
      return Api.Scheme.HEADER;
    }
    if (input.param() != null) {
      return Api.Scheme.QUERY;
    }
    if (input.user() != null) {
      return Api.Scheme.BASIC;
    }
    if (input.tokenUrl() != null || input.clientId() != null || input.scope() != null) {
      return Api.Scheme.OAUTH;
    }
    if (input.prefix() != null) {
      return Api.Scheme.HEADER;
    }
    if (old.scheme() != Api.Scheme.NONE || secret.isEmpty()) {
      return old.scheme();
    }
    return kind == Api.Kind.EDGECONNECT ? Api.Scheme.HEADER : Api.Scheme.BEARER;
  }

  private static String needed(@Nullable String value, Optional<String> old, String flag) {
    return Optional.ofNullable(value)
        .or(() -> old)
        .orElseThrow(
            () -> ToolError.invalid("That kind of authentication also needs " + flag + "."));
  }
}
