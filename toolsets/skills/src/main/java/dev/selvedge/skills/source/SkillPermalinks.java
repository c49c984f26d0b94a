package dev.selvedge.skills.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.SourceDownloader;
import dev.selvedge.sources.Submodule;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a person can read a skill at its pinned commit. */
public final class SkillPermalinks {

  private static final Pattern ON_GITHUB =
      Pattern.compile("(?:https://(?:www\\.)?|(?:ssh://)?git@)github\\.com[/:](.+?)(?:\\.git)?");

  private SkillPermalinks() {}

  /** A web page where one is known, else a {@code selvedge:} name that gives no local path away. */
  public static String to(Origin origin, String source, String commit, String path) {
    String file = "/blob/" + commit + "/" + encode(path);
    Matcher github = ON_GITHUB.matcher(origin.location());
    if (origin.kind() == Origin.Kind.GIT && github.matches()) {
      return "https://github.com/" + github.group(1) + file;
    }
    if (origin.kind() == Origin.Kind.GIT && SourceDownloader.isUrl(origin.location())) {
      return origin.location().replaceFirst("\\.git$", "") + file;
    }
    if (origin.kind() == Origin.Kind.SITE) {
      return origin.location();
    }

    return "selvedge:" + encode(source + "/" + path);
  }

  /** The page of a file in a submodule, which the repository around it does not show. */
  public static String to(Submodule submodule, String source, String path) {
    return to(
        new Origin(Origin.Kind.GIT, source, List.of(submodule.url()), null, ""),
        source + "/" + submodule.path(),
        submodule.commit(),
        RelativePaths.from(submodule.path(), path));
  }

  static String encode(String path) {
    return URLEncoder.encode(path, UTF_8).replace("%2F", "/").replace("+", "%20");
  }
}
