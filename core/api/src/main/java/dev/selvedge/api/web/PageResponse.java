package dev.selvedge.api.web;

import dev.selvedge.api.View;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What a {@link Route} answers. A thrown {@code ToolError} becomes an error page or document. */
public sealed interface PageResponse {
  /** The content of a page, which the server sets in its layout. */
  record Page(String title, Markup content) implements PageResponse {}

  /** Part of a page, for a live search box to put in place. */
  record Fragment(Markup content) implements PageResponse {}

  /** Sends the browser to a path of this server. A form's notices are shown there. */
  record Redirect(String path, List<Notice> notices) implements PageResponse {
    public Redirect(String path) {
      this(path, List.of());
    }

    public Redirect with(Notice notice) {
      return new Redirect(path, Stream.concat(notices.stream(), Stream.of(notice)).toList());
    }

    /** Adds the news that something worked. */
    public Redirect saying(String text) {
      return with(new Notice(View.Tone.GOOD, text));
    }
  }

  /** A record or a tree, as JSON. */
  record Document(Object value) implements PageResponse {}

  /** Bytes that a browser saves and never shows, whatever they hold. */
  record Download(String name, String mimeType, Supplier<byte[]> bytes) implements PageResponse {}
}
