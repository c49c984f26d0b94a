package dev.selvedge.sources;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Another repository, held by a source at one commit.
 *
 * @param url its address, without credentials
 */
public record Submodule(String path, String url, String commit) {
  private static final Pattern HOST =
      Pattern.compile("(?i)(?:[a-z]++://(?:[^/]*@)?|[\\w.-]++@)([^/:]*+)[/:].*");

  /**
   * Where to fetch what {@code .gitmodules} lists. Empty if that is on another host than the
   * repository that lists it, since the user chose only that one.
   */
  static Optional<String> address(String parent, String listed) {
    if (listed.startsWith("./") || listed.startsWith("../")) {
      Matcher start = Pattern.compile("[^/]*://[^/]*+/|[^:]*+:").matcher(parent);
      return start.lookingAt()
          ? RelativePaths.follow(parent.substring(start.end()) + "/.", listed)
              .map(path -> start.group() + path)
          : Optional.empty();
    }
    String url = listed.startsWith("/") ? "file://" + listed : listed;
    return Optional.of(url).filter(_ -> host(url).isPresent() && host(url).equals(host(parent)));
  }

  private static Optional<String> host(String url) {
    Matcher host = HOST.matcher(url);
    return host.matches() ? Optional.of(host.group(1).toLowerCase(Locale.ROOT)) : Optional.empty();
  }
}
