package dev.selvedge.api.web;

import java.util.function.Supplier;

/** What a {@link Route} answers. A thrown {@code ToolError} becomes an error page or document. */
public sealed interface PageResponse {
  /** The content of a page, which the server sets in its layout. */
  record Page(String title, Markup content) implements PageResponse {}

  /** Part of a page, for a live search box to put in place. */
  record Fragment(Markup content) implements PageResponse {}

  /** Sends the browser to a path of this server. */
  record Redirect(String path) implements PageResponse {}

  /** A record or a tree, as JSON. */
  record Document(Object value) implements PageResponse {}

  /** Bytes that a browser saves and never shows, whatever they hold. */
  record Download(String name, String mimeType, Supplier<byte[]> bytes) implements PageResponse {}
}
