package dev.selvedge.skills.source;

import dev.selvedge.api.Secrets;
import dev.selvedge.io.http.Addresses;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An origin to read now.
 *
 * @param addresses where to reach each of its locations, with any secrets that the user typed
 * @param crawled whether a crawl came upon it, so that it may well hold no skill
 * @param skills those that were asked for by name, and that it must hold
 */
public record SourceRequest(
    Origin origin, List<String> addresses, boolean crawled, List<String> skills) {
  private static final String PURPOSE = "skill source address";

  public SourceRequest(Origin origin, List<String> addresses, boolean crawled) {
    this(origin, addresses, crawled, List.of());
  }

  public SourceRequest(Origin origin, String address) {
    this(origin, List.of(address), false);
  }

  public SourceRequest(Origin origin) {
    this(origin, origin.locations(), false);
  }

  /** An origin that was added before, with what {@link #sealed} gave then. */
  public static SourceRequest again(Origin origin, @Nullable String sealed, Secrets secrets) {
    return Optional.ofNullable(sealed)
        .flatMap(text -> secrets.unseal(PURPOSE, text))
        .map(lines -> new SourceRequest(origin, lines.lines().toList(), false))
        .orElseGet(() -> new SourceRequest(origin));
  }

  public String address() {
    return addresses.getFirst();
  }

  /** The addresses, encrypted, if a sync needs more than the origin shows. Never a password. */
  public @Nullable String sealed(Secrets secrets) {
    List<String> kept = addresses.stream().map(Addresses::withoutCredentials).toList();
    return kept.equals(origin.locations()) ? null : secrets.seal(PURPOSE, String.join("\n", kept));
  }

  @Override
  public String toString() {
    return origin.label();
  }
}
