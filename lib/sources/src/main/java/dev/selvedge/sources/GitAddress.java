package dev.selvedge.sources;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Addresses;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A repository as a user names it, taken apart. */
public record GitAddress(String url, @Nullable String ref, String subfolder) {
  /** Begins the name of a source on this machine, so that its path is shown to no caller. */
  public static final String LOCAL = "local/";

  private static final Pattern SHORTHAND =
      Pattern.compile(
          "(?:github:|(?:www\\.)?github\\.com/)?([A-Za-z0-9][\\w-]*+/[\\w.-]++)(/[^@]*+)?(?:@(.+))?");

  private static final Pattern URL =
      Pattern.compile("(?i)(?:https?|ssh|git|file)://[^-].*|\\w[\\w.-]*+@\\w[\\w.-]*+:[^:].*");
  private static final Pattern HOST_AND_PATH =
      Pattern.compile("\\w[\\w-]*+(?:\\.[\\w-]++)++(?::\\d++)?/[^/]++/.+");
  private static final Pattern REF =
      Pattern.compile("[^-\\s\\p{Cntrl}+:*^~][^\\s\\p{Cntrl}:*^~]{0,254}");

  public GitAddress {
    if (ref != null && !REF.matcher(ref).matches()) {
      throw ToolError.invalid("'" + Texts.shorten(ref, 80) + "' is no branch, tag or commit name.");
    }
    subfolder = folder(subfolder);
  }

  /** Reads {@code owner/repo[/folder][@ref]}, a page's URL, or {@code URL[#ref[:folder]]}. */
  public static Optional<GitAddress> parse(String typed, String github) {
    Optional<RepositoryPage> page =
        RepositoryPage.parse(withScheme(typed)).filter(RepositoryPage::certain);
    if (page.isPresent()) {
      return page.map(found -> found.address(Set.of()));
    }
    // After a query, a fragment is a browser's place in the page.
    String[] halves = typed.replaceFirst("^(https?://[^#?]*+\\?[^#]*+)#.*", "$1").split("#", 2);
    String[] fragment = (halves.length > 1 ? halves[1] : "").split(":", 2);
    return withoutFragment(halves[0].replaceFirst("^git\\+", ""), github)
        .map(
            address ->
                address.overriddenBy(
                    fragment[0].isEmpty() ? null : fragment[0],
                    fragment.length > 1 ? fragment[1] : null));
  }

  private static Optional<GitAddress> withoutFragment(String typed, String github) {
    if (URL.matcher(typed).matches()) {
      return Optional.of(
          new GitAddress(
              typed.replaceFirst(typed.startsWith("file:") ? "/+$" : "/*(\\?.*)?$", ""), null, ""));
    }
    Matcher shorthand = SHORTHAND.matcher(typed);
    if (shorthand.matches()) {
      return Optional.of(
          new GitAddress(
              github + "/" + shorthand.group(1),
              shorthand.group(3),
              requireNonNullElse(shorthand.group(2), "")));
    }
    return HOST_AND_PATH.matcher(typed).matches()
        ? withoutFragment("https://" + typed, github)
        : Optional.empty();
  }

  /** People copy a URL without its scheme, as a browser shows it. */
  public static String withScheme(String typed) {
    return HOST_AND_PATH.matcher(typed).matches() ? "https://" + typed : typed;
  }

  public GitAddress overriddenBy(@Nullable String otherRef, @Nullable String otherSubfolder) {
    return new GitAddress(
        url, otherRef != null ? otherRef : ref, requireNonNullElse(otherSubfolder, subfolder));
  }

  /** {@code owner/repo} on GitHub and {@code host/path} elsewhere, followed by the subfolder. */
  public String name(String github) {
    String plain = Addresses.withoutCredentials(url).replaceFirst("/?\\.git$", "");
    String name;
    if (plain.startsWith(github + "/")) {
      name = plain.substring(github.length() + 1);
    } else if (plain.startsWith("file://")) {
      name = LOCAL + RelativePaths.lastPart(plain);
    } else {
      name =
          plain
              .replaceFirst("^\\w+://([^/]*@)?|^[^@/]+@", "")
              .replaceFirst("^([^/:]+):(?!\\d+/)/?", "$1/")
              .replaceFirst("^(www\\.)?github\\.com/", "");
    }
    return subfolder.isEmpty() ? name : name + "/" + subfolder;
  }

  public static String folder(String typed) {
    String path = typed.replaceFirst("(?i)(^|/)skill\\.md$", "").replaceFirst("^/+", "");
    if (path.isEmpty() || path.equals(".") || path.equals("./")) {
      return "";
    }
    return RelativePaths.clean(path)
        .orElseThrow(
            () ->
                ToolError.invalid(
                    "'" + Texts.shorten(typed, 80) + "' is no folder within a source."));
  }
}
