package dev.selvedge.skills.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.sources.Web;
import java.net.URLEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a person can read a skill at its pinned commit. */
public final class Links {
  private static final Pattern OWNER_AND_REPO = Pattern.compile("[A-Za-z0-9][\\w-]*/[\\w.-]+");
  private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40,64}");
  private static final Pattern ON_GITHUB =
      Pattern.compile("(?:https://(?:www\\.)?|(?:ssh://)?git@)github\\.com[/:](.+?)(?:\\.git)?");

  private Links() {}

  /** A web page where one is known, else a {@code selvedge:} name that gives no local path away. */
  public static String to(Origin origin, String source, String commit, String path) {
    String file = "/blob/" + commit + "/" + encode(path);
    Matcher github = ON_GITHUB.matcher(origin.location());
    if (origin.kind() == Origin.Kind.GIT && github.matches()) {
      return "https://github.com/" + github.group(1) + file;
    }
    if (origin.kind() == Origin.Kind.GIT && Web.isUrl(origin.location())) {
      return origin.location().replaceFirst("\\.git$", "") + file;
    }
    if (origin.kind() == Origin.Kind.SITE) {
      return origin.location();
    }
    if (origin.kind() == Origin.Kind.DUMP
        && !source.startsWith(SourceParser.LOCAL)
        && OWNER_AND_REPO.matcher(source).matches()
        && COMMIT.matcher(commit).matches()) {
      return "https://github.com/" + source + file;
    }
    return "selvedge:" + encode(source + "/" + path);
  }

  static String encode(String path) {
    return URLEncoder.encode(path, UTF_8).replace("%2F", "/").replace("+", "%20");
  }
}
