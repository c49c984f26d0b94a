package dev.selvedge.api;

import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * Text or bytes of a known type. An output field that is one of these, or a list of them, reaches
 * an MCP client as content of its own kind: text, an image, audio or an embedded resource.
 */
public record Content(
    @Doc("The resource that this is the content of") @Nullable String uri,
    @Doc("Its media type") String mimeType,
    @Doc("The content, when it is text") @Nullable String text,
    @Doc("The content in base64, when it is not text") @Nullable String blob) {

  public static Content ofText(String text) {
    return ofText("text/plain", text);
  }

  public static Content ofText(String mimeType, String text) {
    return new Content(null, mimeType, text, null);
  }

  public static Content ofBytes(String mimeType, byte[] bytes) {
    return new Content(null, mimeType, null, Base64.getEncoder().encodeToString(bytes));
  }

  /** The same content as that of a named resource. */
  public Content at(String resource) {
    return new Content(resource, mimeType, text, blob);
  }
}
