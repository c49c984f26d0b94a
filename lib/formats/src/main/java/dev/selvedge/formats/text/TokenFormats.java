package dev.selvedge.formats.text;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Lazy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The formats that issuers give their credentials: the one table behind redaction, the audit and
 * the scrubbing of stored text. A search takes linear time.
 */
public final class TokenFormats {
  /**
   * A credential in a text.
   *
   * @param whole whether it is as long as a working one; a shorter one may be cut off or made up
   * @param published whether its issuer means it to be seen, as with a key for browsers
   */
  public record Token(int start, int end, boolean whole, boolean published) {}

  private record Format(String prefix, Lazy<Pattern> rest, int fullLength, boolean published) {}

  /** A format that starts with no fixed text, and is looked for only where its marker is. */
  private record Marked(String marker, int reach, Pattern pattern) {}

  private static final int SHORTEST = 15;
  private static final String ALNUM = "[A-Za-z0-9]";
  private static final String HEX = "[A-Fa-f0-9]";
  private static final String URL_SAFE = "[\\w-]";
  private static final String DOTTED = "[\\w=-]{8,}+(?:\\.[\\w=-]{4,}+){0,4}+";
  private static final String BASE64 = "[A-Za-z0-9+/=_-]";
  private static final String AWS_SECRET =
      "(?<=(?i:secret_access_key)[\"' :=]{1,6})[A-Za-z0-9/+]{40}(?![\\w/+])";
  private static final String END = "(?![A-Za-z0-9])";

  /** Formats by the first two characters of their prefix. */
  private static final Format[] @Nullable [] BY_START = new Format[1 << 14][];

  static {
    // Source hosts and registries
    add("ghp_ gho_ ghu_ ghs_ ghr_", ALNUM + "{20,}+", 36);
    add("github_pat_", "\\w{20,}+", 50);
    add(
        "glpat- gldt- glrt- glptt- glcbt- glft- glffct- glimt- glagent- gloas- glsoat- GR1348941",
        URL_SAFE + "{16,}+(?:\\.[a-z0-9]{2,9}+){0,2}+",
        20);
    add("ATATT3 ATCTT3 ATBB", "[\\w=-]{24,}+", 32);
    add("npm_", ALNUM + "{24,}+", 36);
    add("pypi-Ag", URL_SAFE + "{30,}+", 60);
    add("rubygems_ CLOJARS_", ALNUM + "{40,}+", 48);
    add("dckr_pat_ dckr_oat_", URL_SAFE + "{20,}+", 27);
    add("AKCp cmVmd", ALNUM + "{56,}+", 59);
    add("sgp_", "\\w{40,}+", 40);
    add("sqp_ squ_ sqa_ bkua_ pul-", HEX + "{40}" + END, 40);
    // Clouds and hosting
    add("AKIA", "[A-Z0-9]{16}" + END, 16);
    addPublished("ASIA ABIA ACCA", "(?=[A-Z]{0,15}\\d)[A-Z0-9]{16}" + END);
    addPublished("A3T", "[A-Z0-9]{17}" + END);
    add("ABSK bedrock-api-key-", BASE64 + "{60,}+", 100);
    addPublished("AIza", URL_SAFE + "{30,}+");
    add("GOCSPX-", URL_SAFE + "{20,}+", 28);
    add("ya29.", "[\\w.-]{30,}+", 100);
    add("LTAI", ALNUM + "{12,20}+" + END, 20);
    add("dop_v1_ doo_v1_ dor_v1_", HEX + "{32,}+", 64);
    add("v1.0-", HEX + "{24}-" + HEX + "{100,}+", 160);
    add("HRKU- tk-us- fo1_ sha256~", URL_SAFE + "{36,}+", 43);
    add("fm1a_ fm1r_ fm2_", BASE64 + "{60,}+", 100);
    add("nfp_ sbp_ pnu_ ico- rnd_", "(?=[A-Za-z]{0,40}\\d)" + ALNUM + "{28,}+", 32);
    add("sb_secret_ tskey-", URL_SAFE + "{20,}+", 30);
    add("pscale_pw_ pscale_tkn_ pscale_oauth_", DOTTED, 32);
    add("dapi", HEX + "{32}(?:-\\d)?" + END, 32);
    addPublished("4b1d", "(?=[0-9a-f]{0,37}[g-zA-Z])" + ALNUM + "{38}" + END);
    add("API-", "(?=[A-Z]{0,25}\\d)[A-Z0-9]{26,32}+" + END, 26);
    add("pat. sat.", URL_SAFE + "{22}\\." + ALNUM + "{24}\\." + ALNUM + "{20}", 68);
    add("sm_aat_ sm_pat_ sm_sat_", ALNUM + "{16,}+", 16);
    add(
        "sc_ ext_ scauth_ authress_",
        ALNUM
            + "{5,30}+\\."
            + ALNUM
            + "{4,6}+\\.acc[_-]"
            + URL_SAFE
            + "{10,32}+\\."
            + BASE64
            + "{30,}+",
        55);
    // Stores of secrets
    add("hvs. hvb. hvr.", URL_SAFE + "{24,}+", 90);
    add("dp.pt. dp.st. dp.sa. dp.ct.", "(?:" + URL_SAFE + "{1,35}+\\.)?" + ALNUM + "{40,}+", 40);
    add("ops_eyJ", BASE64 + "{60,}+", 200);
    add("A3-", "[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}+){4,5}+", 36);
    add("AGE-SECRET-KEY-1", "[A-Z0-9]{20,}+", 58);
    add("slv_", URL_SAFE + "{20,}+", 32);
    // Models
    add(
        "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-",
        "(?=[\\w-]{0,64}[A-Z0-9])" + URL_SAFE + "{14,}+",
        32);
    add("sk-", ALNUM + "{32,}+(?![\\w-])", 32);
    add("sk-", "(?=[\\w-]{0,64}[A-Z0-9])" + URL_SAFE + "{20,}+", Integer.MAX_VALUE);
    add("hf_ api_org_", ALNUM + "{24,}+", 34);
    add("gsk_ pplx- xai- r8_", ALNUM + "{24,}+", 37);
    add("nvapi- pcsk_ lsv2_pt_ lsv2_sk_ tvly-", "(?=[\\w-]{0,64}\\d)" + URL_SAFE + "{28,}+", 32);
    // Chat and mail
    add(
        "xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xoxc- xapp- xoxe.xoxb- xoxe.xoxp-",
        "(?=\\d)" + URL_SAFE + "{10,}+",
        25);
    add("xoxa- xoxb- xoxe- xoxp- xoxr- xoxs-", URL_SAFE + "{10,}+", Integer.MAX_VALUE);
    add("hooks.slack.com/", "(?:services|workflows|triggers)/[A-Za-z0-9/+]{20,}+", 50);
    add(
        "discord.com/api/webhooks/ discordapp.com/api/webhooks/",
        "\\d{10,24}+/" + URL_SAFE + "{20,}+",
        78);
    add("webhook.office.com/webhookb2/ outlook.office.com/webhook/", "[\\w@/-]{70,}+", 150);
    add("SG.", URL_SAFE + "{16,32}+\\." + URL_SAFE + "{16,}+", 66);
    add("xkeysib- xsmtpsib-", URL_SAFE + "{40,}+", 81);
    addPublished("key- SK", HEX + "{32}" + END);
    add(
        "EAAM EAAC EAAG EAAB",
        "(?=[A-Za-z]{0,80}\\d)" + ALNUM + "{90,}+(?![+/=])",
        Integer.MAX_VALUE);
    // Payments and shops
    add("sk_live_ rk_live_ sk_prod_ rk_prod_", ALNUM + "{10,}+", 20);
    add("sk_test_ rk_test_", ALNUM + "{10,}+", Integer.MAX_VALUE);
    add("whsec_", "[A-Za-z0-9+/=]{24,}+", 32);
    add("sq0atp- sq0csp-", URL_SAFE + "{22,}+", 22);
    addPublished("EAAA", "(?=[\\w-]{0,59}\\d)" + URL_SAFE + "{60}(?![\\w+/=-])");
    add("shpat_ shpca_ shppa_ shpss_", HEX + "{32,}+", 32);
    add("shippo_live_ shippo_test_ duffel_live_ duffel_test_", "[\\w=-]{40,}+", 40);
    add("EZAK EZTK", ALNUM + "{54}" + END, 54);
    add("FLWSECK- FLWSECK_TEST-", ALNUM + "{12,}+(?:-X)?", 32);
    // Monitoring and work
    add("glc_ sntrys_ sntryu_ eyJrIjoi", BASE64 + "{32,}+", 60);
    add("glsa_", "\\w{32,}+", 41);
    add("dt0c01.", DOTTED, 89);
    add("NRAK- NRII-", URL_SAFE + "{27,}+", 27);
    add("lin_api_ ntn_ rdme_", ALNUM + "{36,}+", 40);
    add("PMAK- figd_ fio-u-", "[\\w=-]{36,}+", 40);
    add("p8e-", URL_SAFE + "{32}" + END, 32);
    add("pat", ALNUM + "{14}\\." + HEX + "{64}", 79);
    add("s-s4t2ud- s-s4t2af-", HEX + "{64}", 64);
    // A JSON Web Token, plain and in base64. Most that are written down have expired.
    add("eyJ", URL_SAFE + "{8,}+\\." + URL_SAFE + "{8,}+\\." + URL_SAFE + "*+", Integer.MAX_VALUE);
    add("ZXlKaGJHY2lPaU ZXlKMGVYQWlPaU ZXlKcmFXUWlP", BASE64 + "{40,}+", Integer.MAX_VALUE);
  }

  private static final List<Marked> MARKED =
      List.of(
          marked("Q~", 4, "[\\w~.]{3}\\dQ~[\\w~.-]{31,34}+(?![\\w~.-])"), // Microsoft Entra
          marked(".atlasv1.", 14, ALNUM + "{14}\\.atlasv1\\.[\\w=-]{60,}+"), // Terraform
          marked(":AA", 12, "(?<!\\d)\\d{8,12}+:AA" + URL_SAFE + "{32,34}+"), // Telegram
          marked("_access_key", 0, AWS_SECRET),
          marked("_ACCESS_KEY", 0, AWS_SECRET),
          marked("_mmk", 36, ALNUM + "{6}_" + ALNUM + "{29}_mmk"), // MaxMind
          marked("-us", 32, "(?<!\\w)[a-f0-9]{32}-us\\d{1,2}+(?![\\w-])")); // Mailchimp

  private TokenFormats() {}

  /**
   * Every credential holds one of these, so a search for many words at once can rule a text out.
   */
  public static List<String> signs() {
    return Stream.concat(
            Arrays.stream(BY_START)
                .filter(Objects::nonNull)
                .flatMap(Arrays::stream)
                .map(Format::prefix),
            MARKED.stream().map(Marked::marker))
        .toList();
  }

  /** The credentials in a text. Those of the marked formats come last. */
  public static List<Token> find(String text) {
    List<Token> found = new ArrayList<>();
    for (int at = 0; at + SHORTEST <= text.length(); ) {
      // A token holds no blank, so most of a text is passed over without being read.
      int end = at + SHORTEST;
      while (end > at && text.charAt(end - 1) > ' ') {
        end--;
      }
      if (end > at) {
        at = end;
        continue;
      }
      do {
        Token token = startingAt(text, at);
        if (token != null) {
          found.add(token);
        }
        at = token != null ? token.end() : nextWord(text, at);
      } while (at + SHORTEST <= text.length() && text.charAt(at) > ' ');
    }
    for (Marked format : MARKED) {

      for (int at = text.indexOf(format.marker());
          at >= 0;
          at = text.indexOf(format.marker(), at + 1)) {
        Matcher matcher = format.pattern().matcher(text).useTransparentBounds(true);
        if (matcher
            .region(Math.max(0, at - format.reach()), Math.min(text.length(), at + 100))
            .find()) {
          found.add(new Token(matcher.start(), matcher.end(), true, false));
          at = matcher.end();
        }
      }
    }
    return found;
  }

  /** A word also starts after an escape, as in {@code \nghp_} and {@code %3Dghp_}. */
  private static int nextWord(String text, int from) {
    char first = text.charAt(from);
    if (first == '\\' && "nrt".indexOf(text.charAt(from + 1)) >= 0) {
      return from + 2;
    }
    if (first == '%' && Character.isDigit(text.charAt(from + 1))) {
      return from + 3;
    }
    int at = from + 1;
    while (first != '-' && isInWord(first) && at < text.length() && isInWord(text.charAt(at))) {
      at++;
    }
    return at;
  }

  private static boolean isInWord(char c) {
    return (c >= 'a' && c <= 'z')
        || (c >= 'A' && c <= 'Z')
        || (c >= '0' && c <= '9')
        || c == '_'
        || c == '-';
  }

  private static @Nullable Token startingAt(String text, int at) {
    Format[] formats = BY_START[slot(text, at)];
    if (formats == null) {
      return null;
    }
    for (Format format : formats) {
      if (text.startsWith(format.prefix(), at)) {
        int from = at + format.prefix().length();
        Matcher rest = format.rest().get().matcher(text).region(from, text.length());
        if (rest.lookingAt()) {
          return new Token(
              at, rest.end(), rest.end() - from >= format.fullLength(), format.published());
        }
      }
    }
    return null;
  }

  private static int slot(String text, int at) {
    return ((text.charAt(at) & 0x7F) << 7) | (text.charAt(at + 1) & 0x7F);
  }

  private static void add(String prefixes, String rest, int fullLength) {
    add(prefixes, rest, fullLength, false);
  }

  /** Also for a format so plain that other things have it too. */
  private static void addPublished(String prefixes, String rest) {
    add(prefixes, rest, 0, true);
  }

  private static void add(String prefixes, String rest, int fullLength, boolean published) {
    // Every command redacts something, and few ever meet a prefix.
    Lazy<Pattern> pattern = new Lazy<>(() -> Pattern.compile(rest));
    for (String prefix : prefixes.split(" ", -1)) {
      Format[] before = requireNonNullElse(BY_START[slot(prefix, 0)], new Format[0]);
      Format[] after = Arrays.copyOf(before, before.length + 1);
      after[before.length] = new Format(prefix, pattern, fullLength, published);
      BY_START[slot(prefix, 0)] = after;
    }
  }

  private static Marked marked(String marker, int reach, String pattern) {
    return new Marked(marker, reach, Pattern.compile(pattern));
  }
}
